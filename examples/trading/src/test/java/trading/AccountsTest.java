package trading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.matchesPattern;

import io.restassured.http.ContentType;
import io.restassured.response.ValidatableResponse;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;

class AccountsTest {
  private Api user;

  @BeforeEach
  void signUp() {
    user = Api.newUser();
  }

  @Test
  void opensAccount() {
    user.createAccount("Pension", 2_500)
        .statusCode(201)
        .contentType(ContentType.JSON)
        .body("id", greaterThan(0))
        .body("account_number", matchesPattern("ACC\\d{8}"))
        .body("holder_name", equalTo("Pension"))
        .body("cash_balance", equalTo("2500.00"))
        .body("total_value", equalTo("2500.00"))
        .body("status", equalTo("ACTIVE"))
        .body("created_at", matchesPattern(Api.TIME))
        .body("updated_at", matchesPattern(Api.TIME));
  }

  @Test
  void refusesNegativeOpeningCash() {
    user.createAccount("Pension", -1).statusCode(422);
  }

  @Test
  void showsAccount() {
    int account = user.newAccount();

    String holder =
        user.request()
            .get("/api/v1/accounts/{id}", account)
            .then()
            .statusCode(200)
            .extract()
            .path("holder_name");

    assertThat(holder).isEqualTo("Savings");
  }

  @Test
  void listsAccounts() {
    user.newAccount();

    user.request().get("/api/v1/accounts").then().statusCode(200).body("$", hasSize(1));
  }

  @Test
  void depositsCash() {
    move("deposit", 500).statusCode(200).body("cash_balance", equalTo("10500.00"));
  }

  @Test
  void withdrawsCash() {
    move("withdraw", 500).statusCode(200);
  }

  @Test
  void refusesOverdraft() {
    move("withdraw", 20_000).statusCode(400).body("detail", equalTo("Insufficient funds"));
  }

  @Test
  @Disabled("Left off to show an operation that no test reaches")
  void showsPerformance() {
    user.request()
        .get("/api/v1/accounts/{id}/performance", user.newAccount())
        .then()
        .statusCode(200)
        .body("trades_count", equalTo(0));
  }

  private ValidatableResponse move(String direction, int amount) {
    return user.request()
        .body("{\"amount\": %d}".formatted(amount))
        .post("/api/v1/accounts/{id}/" + direction, user.newAccount())
        .then();
  }
}
