"""Sightline against the peers: the same work in turns, with the answers compared."""

import contextlib
import sys
from dataclasses import dataclass

import numpy as np

import scenes
import servers
from contenders import (CHIPMUNK, EMBREE, JS_GRID, NODE_CLIENT, PEERS, SIGHTLINE, Contender, Engine,
                        TooSlow, best_settings)
from measure import Table, duration, figure, verdict

TOLERANCE = 1e-3  # of a fraction or a distance
SECONDS_PER_ROUND = 0.5  # a contender slower than this sits out some rounds


@dataclass(frozen=True)
class Race:
    title: str
    job: str  # the peers'
    targets: tuple  # (peer, how many times as fast as it) on the scatter
    own_job: str = None
    ours: Contender = SIGHTLINE
    queries: int = 1  # the time printed is a tick's, divided by this
    ticks: int = 1  # timed together
    scale: int = 1
    discs: bool = False  # Sightline looks for any part of a target, and the peers for its centre


_RAY_TARGETS = ((EMBREE, 2), (CHIPMUNK, 5))
RACES = {
    "lines": Race("Line of sight", "lines", _RAY_TARGETS, queries=scenes.LINES),
    "rays": Race("Closest hit", "rays", _RAY_TARGETS, queries=scenes.LINES),
    "sight": Race("Sight of 10,000, point targets", "sight", ((EMBREE, 3),)),
    "disc-sight": Race("Sight of 10,000 discs (peers: points)", "sight", ((EMBREE, 1),),
                       own_job="disc-sight", discs=True),
    "tick": Race("World tick of 10,000, point targets", "sight", ((EMBREE, 3),), own_job="tick"),
    "disc-tick": Race("World tick of 10,000 discs (peers: points)", "sight", ((EMBREE, 1),),
                      own_job="disc-tick", discs=True),
    "pairs": Race("Pairs of 10,000", "pairs", ((CHIPMUNK, 5),), ticks=16),
    "many-pairs": Race("Pairs of 100,000", "pairs", ((CHIPMUNK, 5),), ticks=8, scale=10),
    "nearest": Race("8 nearest", "nearest", ((CHIPMUNK, 4),), queries=scenes.LINES),
    "packed-lines": Race("100,000 lines over HTTP", "lines", ((EMBREE, 1),), ours=NODE_CLIENT),
    "packed-tick": Race("Tick of 10,000 over HTTP", "sight", ((JS_GRID, 2),), ours=NODE_CLIENT),
}


def _differing_share(race, ours, theirs):
    if race.job not in ("sight", "pairs"):
        return np.mean(np.abs(ours - theirs) > TOLERANCE) if ours.shape == theirs.shape else 1
    shared = len(np.intersect1d(ours, theirs))
    # Whoever sees a disc's centre sees the disc, but not the other way round.
    extra = 0 if race.discs else len(ours) - shared
    return (len(theirs) - shared + extra) / len(theirs)


def _compare_answers(race, ours, peers):
    """Returns the largest share of answers in which a peer differs."""
    own_answer, shares = ours.answer(), []
    for peer in peers:
        shares.append(_differing_share(race, own_answer, peer.answer()))
        if shares[-1] > peer.contender.differences:
            sys.exit(f"{race.title}: {shares[-1]:.4%} of {peer.contender.name}'s answers differ")
    return max(shares, default=0)


def best_times(engines, ticks, rounds):
    times = [[] for _ in engines]
    for _ in range(rounds):
        for engine, taken in zip(engines, times):
            if len(taken) < 2 or sum(taken) * ticks < rounds * SECONDS_PER_ROUND:
                taken.append(engine.seconds_per_tick(ticks))
    return [min(taken) for taken in times]


def _peers_of(race, scene_name, options):
    if options.alone:
        return []
    if race.ours is NODE_CLIENT or (options.quick and scene_name == "scatter"):
        return [peer for peer, _ in race.targets]
    return [peer for peer in PEERS if race.job in peer.choices]


def _target_cell(race, scene_name, ratios):
    if not ratios:
        return ""
    if scene_name == "scatter":
        return "; ".join(verdict(f"{times}x {peer.name}", ratios[peer.name] >= times)
                         for peer, times in race.targets)
    if race.ours is NODE_CLIENT:
        return ""
    return verdict("behind none", min(ratios.values()) >= 1)


def _is_crowded_sight(race, scene_name):
    """Whether a tick is millions of lines."""
    return race.job == "sight" and scene_name == "clustered"


def _settings_of(peer, race, scene_name):
    # Every scale has the same density, and a search on the large cluster would take many minutes.
    scene = scenes.path(scene_name, 1 if scene_name == "clustered" else race.scale)
    share = 0.004 if _is_crowded_sight(race, scene_name) else 0.2
    return best_settings(peer, race.job, scene, share, race.ticks)


def _run_race(race, scene_name, options):
    """Returns the cells of its row."""
    scene = scenes.path(scene_name, race.scale)
    share = 0.05 if _is_crowded_sight(race, scene_name) and options.quick else 1
    with contextlib.ExitStack() as stack:
        def start(contender, job, settings):
            engine = Engine(contender, job, scene, settings, share, options.patience)
            return stack.enter_context(engine)

        peers = [start(peer, race.job, _settings_of(peer, race, scene_name))
                 for peer in _peers_of(race, scene_name, options)]
        over_http = race.ours is NODE_CLIENT
        address = {"url": stack.enter_context(servers.daemon()).url} if over_http else {}
        ours = start(race.ours, race.own_job or race.job, address)
        differing = _compare_answers(race, ours, peers)
        times = best_times([ours, *peers], race.ticks, options.rounds)

    own_time, *peer_times = (time / share / race.queries for time in times)
    ratios = {peer.contender.name: time / own_time for peer, time in zip(peers, peer_times)}
    cells = {name: f"{duration(ratio * own_time)} ({figure(ratio)}x)"
             for name, ratio in ratios.items()}
    return [race.title, duration(own_time), *(cells.get(peer.name, "") for peer in PEERS),
            f"{differing * 1e6:.0f}" if peers else "", _target_cell(race, scene_name, ratios)]


def run(names, options):
    for scene_name in options.scene or scenes.NAMES:
        table = Table(f"Scene: {scenes.title(scene_name)}", "Work", "Sightline",
                      *(peer.name for peer in PEERS), "Differing, per million", "Target")
        for name in names:
            try:
                table.add(*_run_race(RACES[name], scene_name, options))
            except TooSlow as reason:
                table.add(RACES[name].title, f"**{reason}**")
