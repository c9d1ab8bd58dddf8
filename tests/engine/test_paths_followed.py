"""A body that asks for a new path after every step must arrive, and then stay."""

import pytest


def test_a_point_beside_a_corner_that_it_has_passed_goes_straight_on(client):
    start = [550.0000000000387, 100.00000000006253]
    reply = client.ask("/path", {"from": start, "to": [600, 0],
                                 "walls": [[[450, 0], [550, 0], [550, 100]]]})
    assert reply["points"] == [start, [600, 0]]


def test_a_disc_goes_on_from_within_a_gap_of_its_own_width(client):
    walls = [[[224, 176], [256, 176]], {"type": "circle", "center": [224, 128], "radius": 16}]
    request = {"from": [224.0000071989534, 160.00000000000085], "radius": 16, "walls": walls}
    reply = client.ask("/path", {**request, "to": [128, 160]})
    assert reply["length"] == pytest.approx(96)
    heard = client.ask("/path", {**request, "range": 99, "entities": [[128, 160]]})
    assert heard["reached"][0]["length"] == pytest.approx(96)
