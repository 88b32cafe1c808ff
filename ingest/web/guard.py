"""Which addresses may be connected to. A feed must not be able to point the service at its own network."""

import socket
from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from typing import Any

Networks = Sequence[IPv4Network | IPv6Network]

NAT64 = IPv6Network("64:ff9b::/96")


class RefusedAddressError(OSError):
    def __init__(self, address: str) -> None:
        super().__init__(f"{address} is not a public address; --allow-network can allow it")


def _effective(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """Return the IPv4 address that an IPv6 address stands for, where it does."""
    if isinstance(address, IPv4Address):
        return address
    if address in NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


@dataclass(frozen=True)
class Guard:
    allowed: Networks = ()

    def permits(self, literal: str) -> bool:
        address = _effective(ip_address(literal))
        special = address.is_multicast or address.is_reserved or getattr(address, "is_site_local", False)
        return (address.is_global and not special) or any(address in network for network in self.allowed)

    def check(self, literal: str) -> None:
        if not self.permits(literal):
            raise RefusedAddressError(literal)

    def open_socket(self, target: tuple[Any, ...]) -> socket.socket:
        """Make the socket for a `getaddrinfo` result. Checking here leaves DNS no time to change its answer."""
        family, kind, protocol, _, address = target
        self.check(address[0])
        return socket.socket(family, kind, protocol)
