"""Keeps links from the web away from this machine and its network."""

import socket
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

import httpx

from whosehand.errors import WhosehandError
from whosehand.readers.sources.locations import describe

_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")


class PrivateAddress(WhosehandError):
    """A link leads to an address that is not on the public internet."""


def is_public(address: str) -> bool:
    """Whether an IP address is public. One that carries an IPv4 address is judged by that."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        carried = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        if carried is None:
            return ip in _GLOBAL_UNICAST and ip.is_global
        ip = carried
    return ip.is_global and not ip.is_multicast


class PublicOnly(httpx.BaseTransport):
    """Sends a request only to `trusted_host`, or to a host whose every address is public.

    It connects to the very address that it checked, so a second DNS answer cannot differ. As a
    transport, it sees each step of a redirect. `inner` must not keep connections, because one
    that was verified for one name would serve another name at the same address.
    """

    def __init__(self, trusted_host: str, inner: httpx.BaseTransport) -> None:
        self.trusted_host = trusted_host
        self.inner = inner

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        if request.url.host == self.trusted_host:
            return self.inner.handle_request(request)
        *others, last = self._addresses(request.url)
        for address in others:
            try:
                return self.inner.handle_request(_pinned(request, address))
            except (httpx.ConnectError, httpx.ConnectTimeout):  # such as IPv6 without a route
                continue
        return self.inner.handle_request(_pinned(request, last))

    def close(self) -> None:
        self.inner.close()

    def _addresses(self, url: httpx.URL) -> list[str]:
        try:
            answers = socket.getaddrinfo(url.raw_host, None, type=socket.SOCK_STREAM)
        except OSError as error:
            raise httpx.ConnectError(str(error)) from None
        addresses = list(dict.fromkeys(str(answer[4][0]) for answer in answers))
        if not all(map(is_public, addresses)):
            raise PrivateAddress(f"{describe(str(url))} is at a private address.")
        return addresses[:3]


def _pinned(request: httpx.Request, address: str) -> httpx.Request:
    """The request sent to `address`, with the name kept for the Host header and the certificate."""
    return httpx.Request(
        request.method,
        request.url.copy_with(host=address),
        headers=request.headers,
        extensions={**request.extensions, "sni_hostname": request.url.raw_host.decode()},
    )
