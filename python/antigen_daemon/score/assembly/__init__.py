"""Makes a result, from a run or from other results. Start from `result.build_report_result`."""
