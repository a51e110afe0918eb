import javax.security.sasl.AuthenticationException;
import org.apache.hive.service.auth.PasswdAuthenticationProvider;

/** Accepts one user with one password, both given in the server's environment. */
public class TestPassword implements PasswdAuthenticationProvider {
  @Override
  public void Authenticate(String user, String password) throws AuthenticationException {
    if (!user.equals(System.getenv("TEST_USER")) || !password.equals(System.getenv("TEST_PASSWORD"))) {
      throw new AuthenticationException("Wrong user or password");
    }
  }
}
