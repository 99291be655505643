"""Writing Java: literals, GPath, and the RestAssured assertions that catch faults."""
