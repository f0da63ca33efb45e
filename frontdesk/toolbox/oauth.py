"""Signs in to a remote server with OAuth client credentials."""

import httpx
from mcp.client.auth.extensions.client_credentials import ClientCredentialsOAuthProvider
from mcp.shared.auth import OAuthClientInformationFull, OAuthToken

from frontdesk.toolbox.entries import OAuth


class ClientCredentials(ClientCredentialsOAuthProvider):
    def __init__(self, url: str, oauth: OAuth) -> None:
        # Without an issuer, the secret goes only to the server's own origin, whatever the server says.
        issuer = oauth.issuer or str(httpx.URL(url).copy_with(raw_path=b"/"))
        super().__init__(url, _NoStorage(), oauth.client_id, oauth.client_secret, issuer=issuer)
        self._scope = oauth.scope

    async def _perform_authorization(self) -> httpx.Request:
        # The SDK has just chosen every scope that the server advertises or asks for.
        if self._scope is not None:
            self.context.client_metadata.scope = self._scope
        return await super()._perform_authorization()


class _NoStorage:
    """The provider keeps its token in memory, and none is ever written down."""

    async def get_tokens(self) -> None:
        pass

    async def set_tokens(self, tokens: OAuthToken) -> None:
        pass

    async def get_client_info(self) -> None:
        pass

    async def set_client_info(self, client_info: OAuthClientInformationFull) -> None:
        pass
