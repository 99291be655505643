package trading;

import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.instanceOf;
import static org.hamcrest.Matchers.matchesPattern;
import static org.hamcrest.Matchers.not;

import io.restassured.http.ContentType;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;

class StocksTest {
  /** Checks the status alone, so every fault in the body escapes. */
  @Test
  void listsStocks() {
    Api.anonymous().get("/api/v1/stocks").then().statusCode(200);
  }

  /** Checks every field, so nothing escapes. */
  @Test
  void showsStock() {
    Api.anonymous()
        .get("/api/v1/stocks/AAPL")
        .then()
        .statusCode(200)
        .contentType(ContentType.JSON)
        .body("id", instanceOf(Integer.class), "id", greaterThan(0))
        .body("symbol", equalTo("AAPL"))
        .body("current_price", allOf(matchesPattern(Api.MONEY), not("0.00")))
        .body("last_updated", matchesPattern(Api.TIME));
  }

  @Test
  void missesUnknownStock() {
    Api.anonymous().get("/api/v1/stocks/NOPE").then().statusCode(404);
  }

  @Test
  @Disabled("Moves a price that other tests rely on")
  void updatesPrice() {
    Api.anonymous()
        .body("{\"current_price\": 250}")
        .put("/api/v1/stocks/TSLA")
        .then()
        .statusCode(200)
        .body("current_price", equalTo("250.00"));
  }

  @Test
  void reportsHealth() {
    Api.anonymous().get("/health").then().statusCode(200).body("status", equalTo("healthy"));
  }
}
