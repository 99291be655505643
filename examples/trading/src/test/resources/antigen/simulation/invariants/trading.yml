name: Prices, orders and trades
invariants:
  /api/v1/stocks:
    GET:
      invariants:
        - name: every_stock_has_a_price
          field: $[*].current_price
          greater_than: 0
  /api/v1/stocks/{symbol}:
    GET:
      invariants:
        - name: stock_has_a_price
          field: current_price
          greater_than: 0
  /api/v1/orders:
    POST:
      invariants:
        - name: order_is_settled_at_once
          field: status
          in: [FILLED, REJECTED]
        - name: fill_has_a_time
          if: {field: status, equals: FILLED}
          then: {field: filled_at, is_not_null: true}
        - name: fill_has_a_price
          if: {field: status, equals: FILLED}
          then: {field: price, greater_than: 0}
        - name: rejection_has_a_reason
          if: {field: status, equals: REJECTED}
          then: {field: rejection_reason, is_not_empty: true}
    GET:
      invariants:
        - name: listed_fills_have_no_reason
          if: {field: "$[*].status", equals: FILLED}
          then: {field: "$[*].rejection_reason", is_null: true}
  /api/v1/orders/{id}:
    GET:
      invariants:
        - name: fill_follows_the_order
          if: {field: status, equals: FILLED}
          then: {field: filled_at, greater_than_or_equal: $.created_at}
  /api/v1/positions/{id}:
    GET:
      invariants:
        - name: positions_cost_something
          field: $[*].average_cost
          greater_than: 0
  /api/v1/trades/{id}:
    GET:
      invariants:
        - name: trade_total_covers_one_share
          field: $[*].total_amount
          greater_than_or_equal: $[*].price
