"""Which sites get the configured credentials and headers."""

from optics.project.origins import origin_of
from optics.project.site_options import EVERY_ORIGIN, SiteOptions
from optics.project.site_secrets import is_secret_header
from optics.secrets import Secrets


class HomeSite:
    """The app's own site: that of `base_url`, or else the first that is launched. It outlasts a driver."""

    def __init__(self, base_url: str | None = None, secrets: Secrets | None = None) -> None:
        self.secrets = secrets or Secrets()  # A header that holds one of these is for this site alone.
        self.origin = origin_of(base_url or "")
        self.follows_launch = True  # False where someone else than the project's owner chooses what to launch.


class Access:
    def __init__(self, options: SiteOptions, home: HomeSite) -> None:
        self._options = options
        self._home = home
        self._trusts_all = EVERY_ORIGIN in options.trusted_origins
        self.open_headers: dict[str, str] = {}  # For every site.
        self.secret_headers: dict[str, str] = {}
        for name, value in options.extra_http_headers.items():
            is_secret = is_secret_header(name, value) or home.secrets.held_by(value)
            if is_secret and not self._trusts_all:
                self.secret_headers[name] = value
            else:
                self.open_headers[name] = value

    def launching(self, url: str) -> list[str]:
        """Call this before Launch App opens the address. Gives the notes for its step."""
        origin = origin_of(url)
        if self._home.follows_launch and not self._home.origin:
            self._home.origin = origin
        lacks_credentials = self._options.http_credentials and not self.credentials_for(url)
        lacks_headers = self.secret_headers and origin not in self._trusted_origins()
        if origin and (lacks_credentials or lacks_headers):
            return [f"{origin} gets no credentials or secret headers. If it should, add it to trusted_origins."]
        return []

    @property
    def answers_challenges(self) -> bool:
        return bool(self._options.http_credentials or self.proxy_credentials)

    @property
    def proxy_credentials(self) -> dict[str, str] | None:
        proxy = self._options.proxy or {}
        return {"username": proxy["username"], "password": proxy.get("password", "")} if "username" in proxy else None

    def credentials(self) -> list[dict[str, str]]:
        """The first that fits a site is for it. One with no `origin` fits every site."""
        written = self._options.http_credentials
        named = [each for each in written if "origin" in each]
        unnamed = [each for each in written if "origin" not in each]
        if not self._trusts_all:
            unnamed = [{**each, "origin": origin} for each in unnamed for origin in self._trusted_origins()]
        return [*named, *unnamed]

    def credentials_for(self, url: str) -> dict[str, str] | None:
        origin = origin_of(url)
        for each in self.credentials():
            if each.get("origin", origin) == origin:
                return {"username": each["username"], "password": each["password"]}
        return None

    def headers_for(self, url: str, own: list[tuple[str, str]]) -> list[tuple[str, str]]:
        """A request's own headers, with those that its site is to get."""
        added = dict(self.open_headers)
        if origin_of(url) in self._trusted_origins():
            added |= self.secret_headers
        added = {
            name: _with_cookies(value, own) if name.lower() == "cookie" else value for name, value in added.items()
        }
        replaced = {name.lower() for name in added}
        # A browser may carry a header over to the request that follows a redirect.
        carried = {(name.lower(), value) for name, value in self.secret_headers.items()}
        kept = [(name, value) for name, value in own if name.lower() not in replaced]
        return [*(pair for pair in kept if (pair[0].lower(), pair[1]) not in carried), *added.items()]

    def _trusted_origins(self) -> list[str]:
        origins = list(filter(None, [self._home.origin, *self._options.trusted_origins]))
        # A site that is opened as http mostly sends the browser on to https.
        return list(dict.fromkeys([*origins, *(origin.replace("http://", "https://") for origin in origins)]))


def _with_cookies(configured: str, own_headers: list[tuple[str, str]]) -> str:
    """Replacing the site's own cookies would sign the user out."""
    own = next((value for name, value in own_headers if name.lower() == "cookie"), "")
    return own if configured in own else f"{own}; {configured}".removeprefix("; ")


class Challenges:
    """One browser's demands for a user name and a password."""

    def __init__(self, access: Access) -> None:
        self._access = access
        self._answered: set[tuple[str, str, bool]] = set()

    def answer(self, request_id: str, url: str, *, is_proxy: bool) -> dict[str, str] | None:
        """None also when the request is challenged again, which says that the credentials were wrong."""
        challenge = (request_id, url, is_proxy)
        if challenge in self._answered:
            return None
        self._answered.add(challenge)
        return self._access.proxy_credentials if is_proxy else self._access.credentials_for(url)
