from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from core.hashing import digest
from core.projects.models import User


class HashedTokenAuthentication(TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        try:
            return User.objects.get(api_tokens__secret_hash=digest(key), is_active=True), None
        except User.DoesNotExist:
            raise AuthenticationFailed("This token is not valid.") from None
