"""The guard as a pure function. Nothing here connects anywhere."""

from ipaddress import IPv6Address, ip_network

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.web.guard import Guard


@pytest.mark.parametrize(
    "address",
    [
        *["127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "224.0.0.1"],
        *["::1", "::", "fe80::1%eth0", "fd00::1", "fec0::1", "ff02::1", "::ffff:10.0.0.1", "::10.0.0.1"],
        *["64:ff9b::a00:1", "2002:7f00:1::"],
    ],
)
def test_what_is_not_public_is_refused(address):
    assert not Guard().permits(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"])
def test_public_addresses_pass(address):
    assert Guard().permits(address)


def test_only_the_networks_named_are_allowed():
    guard = Guard([ip_network("10.1.0.0/16")])
    assert [guard.permits(address) for address in ("10.1.2.3", "10.2.0.1", "::1")] == [True, False, False]


@settings(derandomize=True)
@given(st.ip_addresses(v=4))
def test_an_address_is_judged_the_same_inside_ipv6(address):
    assert Guard().permits(str(IPv6Address(f"::ffff:{address}"))) == Guard().permits(str(address))
