package trading;

import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.notNullValue;

import org.junit.jupiter.api.Test;

class AuthTest {
  @Test
  void registersUser() {
    String username = Api.uniqueName();

    Api.register(username)
        .statusCode(201)
        .body("id", notNullValue())
        .body("username", equalTo(username));
  }

  @Test
  void logsIn() {
    Api.login("test", "test123").statusCode(200).body("access_token", notNullValue());
  }

  @Test
  void refusesWrongPassword() {
    Api.login("test", "not-the-password").statusCode(401);
  }

  @Test
  void showsCurrentUser() {
    Api.newUser().request().get("/api/v1/auth/me").then().statusCode(200);
  }

  @Test
  void demandsToken() {
    Api.anonymous().get("/api/v1/auth/me").then().statusCode(401);
  }
}
