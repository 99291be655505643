package trading;

import static io.restassured.RestAssured.given;

import io.restassured.http.ContentType;
import io.restassured.response.ValidatableResponse;
import io.restassured.specification.RequestSpecification;
import java.util.UUID;

/** Makes the data that tests start from. Each test has a user of its own. */
final class Api {
  static final String MONEY = "\\d+\\.\\d{2}";
  static final String TIME = "\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?Z";

  private static final String BASE_URL =
      System.getenv().getOrDefault("ANTIGEN_BASE_URL", "http://localhost:8000");

  private final String token;

  private Api(String token) {
    this.token = token;
  }

  static RequestSpecification anonymous() {
    return given().baseUri(BASE_URL).contentType(ContentType.JSON);
  }

  static String uniqueName() {
    return "user-" + UUID.randomUUID();
  }

  static ValidatableResponse register(String username) {
    return anonymous()
        .body(
            """
            {"username": "%s", "email": "%s@example.com", "password": "s3cret-pass"}"""
                .formatted(username, username))
        .post("/api/v1/auth/register")
        .then();
  }

  static ValidatableResponse login(String username, String password) {
    return anonymous()
        .body("{\"username\": \"%s\", \"password\": \"%s\"}".formatted(username, password))
        .post("/api/v1/auth/login")
        .then();
  }

  static Api newUser() {
    String username = uniqueName();
    register(username).statusCode(201);
    return new Api(login(username, "s3cret-pass").statusCode(200).extract().path("access_token"));
  }

  RequestSpecification request() {
    return anonymous().header("Authorization", "Bearer " + token);
  }

  ValidatableResponse createAccount(String holder, int cash) {
    return request()
        .body("{\"holder_name\": \"%s\", \"initial_cash\": %d}".formatted(holder, cash))
        .post("/api/v1/accounts")
        .then();
  }

  int newAccount() {
    return createAccount("Savings", 10_000).statusCode(201).extract().path("id");
  }

  ValidatableResponse order(int account, String side, String symbol, int quantity) {
    return request()
        .body(
            """
            {"account_id": %d, "order_type": "%s", "symbol": "%s", "quantity": %d}"""
                .formatted(account, side, symbol, quantity))
        .post("/api/v1/orders")
        .then();
  }
}
