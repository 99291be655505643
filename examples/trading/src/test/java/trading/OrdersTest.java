package trading;

import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.matchesPattern;
import static org.hamcrest.Matchers.nullValue;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;

class OrdersTest {
  private Api user;
  private int account;

  @BeforeEach
  void openAccount() {
    user = Api.newUser();
    account = user.newAccount();
  }

  @Test
  void fillsPurchase() {
    user.order(account, "BUY", "AAPL", 10)
        .statusCode(201)
        .body("id", greaterThan(0))
        .body("account_id", equalTo(account))
        .body("symbol", equalTo("AAPL"))
        .body("order_type", equalTo("BUY"))
        .body("quantity", equalTo(10))
        .body("price", matchesPattern(Api.MONEY))
        .body("status", equalTo("FILLED"))
        .body("rejection_reason", nullValue())
        .body("total_amount", matchesPattern(Api.MONEY))
        .body("created_at", matchesPattern(Api.TIME))
        .body("filled_at", matchesPattern(Api.TIME));
  }

  @Test
  void fillsSale() {
    buy();

    user.order(account, "SELL", "MSFT", 1).statusCode(201).body("status", equalTo("FILLED"));
  }

  @Test
  void rejectsPurchaseBeyondBalance() {
    user.order(account, "BUY", "MSFT", 9_000).statusCode(201).body("status", equalTo("REJECTED"));
  }

  @Test
  void listsOrders() {
    buy();

    user.request().get("/api/v1/orders").then().statusCode(200).body("$", hasSize(1));
  }

  @Test
  @Disabled("Left off to show an invariant that no test reaches")
  void showsOrder() {
    int order = user.order(account, "BUY", "MSFT", 1).extract().path("id");

    user.request().get("/api/v1/orders/{id}", order).then().body("id", equalTo(order));
  }

  @Test
  void listsPositionsOfAccount() {
    buy();

    user.request()
        .get("/api/v1/positions/{id}", account)
        .then()
        .statusCode(200)
        .body("symbol", contains("MSFT"))
        .body("quantity", contains(2));
  }

  @Test
  void listsTradesOfAccount() {
    buy();

    user.request().get("/api/v1/trades/{id}", account).then().statusCode(200);
  }

  private void buy() {
    user.order(account, "BUY", "MSFT", 2).statusCode(201);
  }
}
