name: Users and accounts
invariants:
  /api/v1/auth/me:
    GET:
      invariants:
        - name: caller_is_active
          field: is_active
          equals: true
  /api/v1/accounts:
    POST:
      invariants:
        - name: account_opens_active
          field: status
          equals: ACTIVE
        - name: account_opens_with_cash_alone
          field: total_value
          equals: $.cash_balance
    GET:
      invariants:
        - name: no_account_is_overdrawn
          field: $[*].cash_balance
          greater_than_or_equal: 0
  /api/v1/accounts/{id}:
    GET:
      invariants:
        - name: value_covers_cash
          field: total_value
          greater_than_or_equal: $.cash_balance
        - name: account_changes_after_it_opens
          field: updated_at
          greater_than_or_equal: $.created_at
  /api/v1/accounts/{id}/deposit:
    POST:
      invariants:
        - name: deposit_leaves_cash
          field: cash_balance
          greater_than: 0
  /api/v1/accounts/{id}/withdraw:
    POST:
      invariants:
        - name: withdrawal_never_overdraws
          field: cash_balance
          greater_than_or_equal: 0
  /api/v1/accounts/{id}/performance:
    GET:
      invariants:
        - name: positions_come_from_trades
          field: positions_count
          less_than_or_equal: $.trades_count
        - name: positions_have_value
          if: {field: positions_count, greater_than: 0}
          then: {field: total_position_value, greater_than: 0}
