openapi: 3.1.0
info:
  title: Paper Trading API
  version: 1.0.0
servers:
- url: http://localhost:8000
paths:
  /api/v1/auth/register:
    post:
      tags:
      - auth
      summary: Register
      operationId: register
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/UserCreate'
        required: true
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UserResponse'
        '400':
          description: Refused
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Validation Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HTTPValidationError'
  /api/v1/auth/login:
    post:
      tags:
      - auth
      summary: Login
      description: 'Gives the JWT to send as `Authorization: Bearer TOKEN`.'
      operationId: login
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/UserLogin'
        required: true
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Token'
        '401':
          description: Not authenticated
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Validation Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HTTPValidationError'
  /api/v1/auth/me:
    get:
      tags:
      - auth
      summary: Get Current User
      operationId: get_current_user
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UserResponse'
        '401':
          description: Not authenticated
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - OAuth2PasswordBearer: []
  /api/v1/stocks:
    get:
      tags:
      - stocks
      summary: List Stocks
      operationId: list_stocks
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/StockPriceResponse'
                type: array
                title: Response List Stocks
  /api/v1/stocks/{symbol}:
    get:
      tags:
      - stocks
      summary: Get Stock
      operationId: get_stock
      parameters:
      - name: symbol
        in: path
        required: true
        schema:
          type: string
          title: Symbol
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StockPriceResponse'
        '404':
          description: Not found
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Validation Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HTTPValidationError'
    put:
      tags:
      - stocks
      summary: Update Stock Price
      description: Moves the price for every user.
      operationId: update_stock_price
      parameters:
      - name: symbol
        in: path
        required: true
        schema:
          type: string
          title: Symbol
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/StockPriceUpdate'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StockPriceResponse'
        '404':
          description: Not found
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Validation Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HTTPValidationError'
  /api/v1/accounts:
    get:
      tags:
      - accounts
      summary: List Accounts
      operationId: list_accounts
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/AccountResponse'
                type: array
                title: Response List Accounts
        '401':
          description: Not authenticated
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - OAuth2PasswordBearer: []
    post:
      tags:
      - accounts
      summary: Create Account
      operationId: create_account
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AccountCreate'
        required: true
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AccountResponse'
        '401':
          description: Not authenticated
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Validation Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HTTPValidationError'
      security:
      - OAuth2PasswordBearer: []
  /api/v1/accounts/{account_id}:
    get:
      tags:
      - accounts
      summary: Get Account
      operationId: get_account
      security:
      - OAuth2PasswordBearer: []
      parameters:
      - name: account_id
        in: path
        required: true
        schema:
          type: integer
          title: Account Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AccountResponse'
        '401':
          description: Not authenticated
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: Not found
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Validation Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HTTPValidationError'
  /api/v1/accounts/{account_id}/deposit:
    post:
      tags:
      - accounts
      summary: Deposit Cash
      operationId: deposit_cash
      security:
      - OAuth2PasswordBearer: []
      parameters:
      - name: account_id
        in: path
        required: true
        schema:
          type: integer
          title: Account Id
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AccountDeposit'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AccountResponse'
        '401':
          description: Not authenticated
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: Not found
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Validation Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HTTPValidationError'
  /api/v1/accounts/{account_id}/withdraw:
    post:
      tags:
      - accounts
      summary: Withdraw Cash
      operationId: withdraw_cash
      security:
      - OAuth2PasswordBearer: []
      parameters:
      - name: account_id
        in: path
        required: true
        schema:
          type: integer
          title: Account Id
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AccountWithdraw'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AccountResponse'
        '401':
          description: Not authenticated
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
        '400':
          description: Refused
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: Not found
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Validation Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HTTPValidationError'
  /api/v1/accounts/{account_id}/performance:
    get:
      tags:
      - accounts
      summary: Get Account Performance
      operationId: get_account_performance
      security:
      - OAuth2PasswordBearer: []
      parameters:
      - name: account_id
        in: path
        required: true
        schema:
          type: integer
          title: Account Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AccountPerformance'
        '401':
          description: Not authenticated
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: Not found
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Validation Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HTTPValidationError'
  /api/v1/orders:
    post:
      tags:
      - orders
      summary: Create Order
      description: Fills at the current price, or comes back as REJECTED with the
        reason.
      operationId: create_order
      security:
      - OAuth2PasswordBearer: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/OrderCreate'
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OrderResponse'
        '401':
          description: Not authenticated
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: Not found
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Validation Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HTTPValidationError'
    get:
      tags:
      - orders
      summary: List Orders
      operationId: list_orders
      security:
      - OAuth2PasswordBearer: []
      parameters:
      - name: status
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Status
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 100
          minimum: 1
          default: 50
          title: Limit
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          minimum: 0
          default: 0
          title: Offset
      - name: account_id
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
          - type: 'null'
          title: Account Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/OrderResponse'
                title: Response List Orders
        '401':
          description: Not authenticated
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Validation Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HTTPValidationError'
  /api/v1/orders/{order_id}:
    get:
      tags:
      - orders
      summary: Get Order
      operationId: get_order
      security:
      - OAuth2PasswordBearer: []
      parameters:
      - name: order_id
        in: path
        required: true
        schema:
          type: integer
          title: Order Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OrderResponse'
        '401':
          description: Not authenticated
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: Not found
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Validation Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HTTPValidationError'
  /api/v1/positions:
    get:
      tags:
      - positions
      summary: List Positions
      operationId: list_positions
      security:
      - OAuth2PasswordBearer: []
      parameters:
      - name: account_id
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
          - type: 'null'
          title: Account Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/PositionResponse'
                title: Response List Positions
        '401':
          description: Not authenticated
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Validation Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HTTPValidationError'
  /api/v1/positions/{account_id}:
    get:
      tags:
      - positions
      summary: List Account Positions
      operationId: list_account_positions
      security:
      - OAuth2PasswordBearer: []
      parameters:
      - name: account_id
        in: path
        required: true
        schema:
          type: integer
          title: Account Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/PositionResponse'
                title: Response List Account Positions
        '401':
          description: Not authenticated
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: Not found
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Validation Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HTTPValidationError'
  /api/v1/trades:
    get:
      tags:
      - trades
      summary: List Trades
      operationId: list_trades
      security:
      - OAuth2PasswordBearer: []
      parameters:
      - name: symbol
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          title: Symbol
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 100
          minimum: 1
          default: 50
          title: Limit
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          minimum: 0
          default: 0
          title: Offset
      - name: account_id
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
          - type: 'null'
          title: Account Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/TradeResponse'
                title: Response List Trades
        '401':
          description: Not authenticated
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Validation Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HTTPValidationError'
  /api/v1/trades/{account_id}:
    get:
      tags:
      - trades
      summary: List Account Trades
      operationId: list_account_trades
      security:
      - OAuth2PasswordBearer: []
      parameters:
      - name: account_id
        in: path
        required: true
        schema:
          type: integer
          title: Account Id
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 100
          minimum: 1
          default: 50
          title: Limit
      - name: offset
        in: query
        required: false
        schema:
          type: integer
          minimum: 0
          default: 0
          title: Offset
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/TradeResponse'
                title: Response List Account Trades
        '401':
          description: Not authenticated
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: Not found
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: Validation Error
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HTTPValidationError'
  /health:
    get:
      tags:
      - service
      summary: Check Health
      operationId: check_health
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema: {}
  /:
    get:
      tags:
      - service
      summary: Describe Service
      operationId: describe_service
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema: {}
components:
  schemas:
    AccountCreate:
      properties:
        holder_name:
          type: string
          maxLength: 100
          minLength: 1
          title: Holder Name
        initial_cash:
          type: number
          maximum: 1000000000.0
          exclusiveMinimum: 0.0
          title: Initial Cash
      type: object
      required:
      - holder_name
      - initial_cash
      title: AccountCreate
    AccountDeposit:
      properties:
        amount:
          type: number
          maximum: 1000000000.0
          exclusiveMinimum: 0.0
          title: Amount
      type: object
      required:
      - amount
      title: AccountDeposit
    AccountPerformance:
      properties:
        account_id:
          type: integer
          minimum: 1.0
          title: Account Id
        cash_balance:
          type: string
          pattern: ^\d+\.\d{2}$
          title: Cash Balance
        total_position_value:
          type: string
          pattern: ^\d+\.\d{2}$
          title: Total Position Value
        total_value:
          type: string
          pattern: ^\d+\.\d{2}$
          title: Total Value
        total_realized_pnl:
          type: string
          pattern: ^-?\d+\.\d{2}$
          title: Total Realized Pnl
        total_unrealized_pnl:
          type: string
          pattern: ^-?\d+\.\d{2}$
          title: Total Unrealized Pnl
        positions_count:
          type: integer
          minimum: 0.0
          title: Positions Count
        trades_count:
          type: integer
          minimum: 0.0
          title: Trades Count
      type: object
      required:
      - account_id
      - cash_balance
      - total_position_value
      - total_value
      - total_realized_pnl
      - total_unrealized_pnl
      - positions_count
      - trades_count
      title: AccountPerformance
    AccountResponse:
      properties:
        id:
          type: integer
          minimum: 1.0
          title: Id
        account_number:
          type: string
          pattern: ^ACC\d{8}$
          title: Account Number
        holder_name:
          type: string
          maxLength: 100
          minLength: 1
          title: Holder Name
        cash_balance:
          type: string
          pattern: ^\d+\.\d{2}$
          title: Cash Balance
        total_value:
          type: string
          pattern: ^\d+\.\d{2}$
          title: Total Value
        status:
          type: string
          enum:
          - ACTIVE
          - SUSPENDED
          - CLOSED
          title: Status
        created_at:
          type: string
          format: date-time
          title: Created At
        updated_at:
          type: string
          format: date-time
          title: Updated At
      type: object
      required:
      - id
      - account_number
      - holder_name
      - cash_balance
      - total_value
      - status
      - created_at
      - updated_at
      title: AccountResponse
    AccountWithdraw:
      properties:
        amount:
          type: number
          maximum: 1000000000.0
          exclusiveMinimum: 0.0
          title: Amount
      type: object
      required:
      - amount
      title: AccountWithdraw
    HTTPValidationError:
      properties:
        detail:
          items:
            $ref: '#/components/schemas/ValidationError'
          type: array
          title: Detail
      type: object
      title: HTTPValidationError
    OrderCreate:
      properties:
        account_id:
          type: integer
          minimum: 1.0
          title: Account Id
        symbol:
          type: string
          maxLength: 10
          minLength: 1
          title: Symbol
        order_type:
          type: string
          enum:
          - BUY
          - SELL
          title: Order Type
        quantity:
          type: integer
          maximum: 1000000.0
          minimum: 1.0
          title: Quantity
      type: object
      required:
      - account_id
      - symbol
      - order_type
      - quantity
      title: OrderCreate
    OrderResponse:
      properties:
        id:
          type: integer
          minimum: 1.0
          title: Id
        account_id:
          type: integer
          minimum: 1.0
          title: Account Id
        symbol:
          type: string
          maxLength: 10
          minLength: 1
          title: Symbol
        order_type:
          type: string
          enum:
          - BUY
          - SELL
          title: Order Type
        quantity:
          type: integer
          minimum: 1.0
          title: Quantity
        price:
          type: string
          pattern: ^\d+\.\d{2}$
          title: Price
        status:
          type: string
          enum:
          - PENDING
          - FILLED
          - REJECTED
          - CANCELLED
          title: Status
        rejection_reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Rejection Reason
        total_amount:
          type: string
          pattern: ^\d+\.\d{2}$
          title: Total Amount
        created_at:
          type: string
          format: date-time
          title: Created At
        filled_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Filled At
      type: object
      required:
      - id
      - account_id
      - symbol
      - order_type
      - quantity
      - price
      - status
      - total_amount
      - created_at
      title: OrderResponse
    PositionResponse:
      properties:
        id:
          type: integer
          minimum: 1.0
          title: Id
        account_id:
          type: integer
          minimum: 1.0
          title: Account Id
        symbol:
          type: string
          maxLength: 10
          minLength: 1
          title: Symbol
        quantity:
          type: integer
          minimum: 1.0
          title: Quantity
        average_cost:
          type: string
          pattern: ^\d+\.\d{2}$
          title: Average Cost
        current_value:
          anyOf:
          - type: string
            pattern: ^\d+\.\d{2}$
          - type: 'null'
          title: Current Value
        unrealized_pnl:
          anyOf:
          - type: string
            pattern: ^-?\d+\.\d{2}$
          - type: 'null'
          title: Unrealized Pnl
        created_at:
          type: string
          format: date-time
          title: Created At
        updated_at:
          type: string
          format: date-time
          title: Updated At
      type: object
      required:
      - id
      - account_id
      - symbol
      - quantity
      - average_cost
      - created_at
      - updated_at
      title: PositionResponse
    Problem:
      properties:
        detail:
          type: string
          minLength: 1
          title: Detail
      type: object
      required:
      - detail
      title: Problem
    StockPriceResponse:
      properties:
        id:
          type: integer
          minimum: 1.0
          title: Id
        symbol:
          type: string
          maxLength: 10
          minLength: 1
          title: Symbol
        current_price:
          type: string
          pattern: ^\d+\.\d{2}$
          title: Current Price
        last_updated:
          type: string
          format: date-time
          title: Last Updated
      type: object
      required:
      - id
      - symbol
      - current_price
      - last_updated
      title: StockPriceResponse
    StockPriceUpdate:
      properties:
        current_price:
          type: number
          maximum: 1000000000.0
          exclusiveMinimum: 0.0
          title: Current Price
      type: object
      required:
      - current_price
      title: StockPriceUpdate
    Token:
      properties:
        access_token:
          type: string
          minLength: 1
          title: Access Token
        token_type:
          type: string
          const: bearer
          title: Token Type
      type: object
      required:
      - access_token
      - token_type
      title: Token
    TradeResponse:
      properties:
        id:
          type: integer
          minimum: 1.0
          title: Id
        order_id:
          type: integer
          minimum: 1.0
          title: Order Id
        account_id:
          type: integer
          minimum: 1.0
          title: Account Id
        symbol:
          type: string
          maxLength: 10
          minLength: 1
          title: Symbol
        trade_type:
          type: string
          enum:
          - BUY
          - SELL
          title: Trade Type
        quantity:
          type: integer
          minimum: 1.0
          title: Quantity
        price:
          type: string
          pattern: ^\d+\.\d{2}$
          title: Price
        total_amount:
          type: string
          pattern: ^\d+\.\d{2}$
          title: Total Amount
        executed_at:
          type: string
          format: date-time
          title: Executed At
      type: object
      required:
      - id
      - order_id
      - account_id
      - symbol
      - trade_type
      - quantity
      - price
      - total_amount
      - executed_at
      title: TradeResponse
    UserCreate:
      properties:
        email:
          type: string
          format: email
          title: Email
        username:
          type: string
          maxLength: 50
          minLength: 3
          title: Username
        password:
          type: string
          maxLength: 72
          minLength: 2
          title: Password
        full_name:
          anyOf:
          - type: string
            maxLength: 100
          - type: 'null'
          title: Full Name
      type: object
      required:
      - email
      - username
      - password
      title: UserCreate
    UserLogin:
      properties:
        username:
          type: string
          title: Username
        password:
          type: string
          title: Password
      type: object
      required:
      - username
      - password
      title: UserLogin
    UserResponse:
      properties:
        id:
          type: integer
          minimum: 1.0
          title: Id
        email:
          type: string
          format: email
          title: Email
        username:
          type: string
          maxLength: 50
          minLength: 3
          title: Username
        full_name:
          anyOf:
          - type: string
          - type: 'null'
          title: Full Name
        is_active:
          type: boolean
          title: Is Active
        created_at:
          type: string
          format: date-time
          title: Created At
        updated_at:
          type: string
          format: date-time
          title: Updated At
      type: object
      required:
      - id
      - email
      - username
      - full_name
      - is_active
      - created_at
      - updated_at
      title: UserResponse
    ValidationError:
      properties:
        loc:
          items:
            anyOf:
            - type: string
            - type: integer
          type: array
          title: Location
        msg:
          type: string
          title: Message
        type:
          type: string
          title: Error Type
        input:
          title: Input
        ctx:
          type: object
          title: Context
      type: object
      required:
      - loc
      - msg
      - type
      title: ValidationError
  securitySchemes:
    OAuth2PasswordBearer:
      type: oauth2
      flows:
        password:
          scopes: {}
          tokenUrl: /api/v1/auth/login
