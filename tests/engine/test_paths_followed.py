"""A body that asks for a new path after every step must arrive, and then stay."""


def test_a_point_beside_a_corner_that_it_has_passed_goes_straight_on(client):
    start = [550.0000000000387, 100.00000000006253]
    reply = client.ask("/path", {"from": start, "to": [600, 0],
                                 "walls": [[[450, 0], [550, 0], [550, 100]]]})
    assert reply["points"] == [start, [600, 0]]
