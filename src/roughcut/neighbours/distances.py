"""Kernels for the distance from rows to their nearest enemies, the rows of other classes.

A column parts two rows by their gap, which counts up to 1. A distance joins the gaps of several columns in one of four
ways, and never falls as columns are added. So a pair that has reached its row's `ceiling` never matters again.
"""

from typing import Any

import numpy as np

from roughcut.runtime.jit import inner_kernel, kernel

#: A tuple's length is part of its type, so each way to join is compiled into loops of its own.
Join = tuple[int, ...]
SUM, SQUARES, LARGEST, PROBABILISTIC = ((0,) * length for length in range(1, 5))

TILE = 64  # Rows in a tile, and tiles in a group: one for each bit of a mask.
STRIDE = 4  # Columns that are joined in one pass over a tile.
FARTHEST: Any = np.int64(np.iinfo(np.int64).max)


@kernel
def _joined(join: Join, distance: float, difference: float) -> float:
    gap = min(abs(difference), 1.0)
    if len(join) == len(SUM):
        return distance + gap
    if len(join) == len(SQUARES):
        return distance + min(difference * difference, 1.0)
    if len(join) == len(LARGEST):
        return max(distance, gap)
    return distance + gap * (1 - distance)


@inner_kernel
def _lower(
    join: Join, own: np.ndarray, extra: np.ndarray, enemies: np.ndarray, distances: np.ndarray, best: np.ndarray
) -> float:
    """Lower each candidate's `best` by some enemies. Returns the largest, from where on no enemy matters."""
    for index in range(len(enemies)):
        enemy, distance = enemies[index], distances[index]
        for candidate in range(len(best)):
            joined = _joined(join, distance, own[candidate] - extra[enemy, candidate])
            best[candidate] = min(best[candidate], joined) + 0.0  # Else it compiles to a slow masked store.
    limit = 0.0
    for candidate in range(len(best)):
        limit = max(limit, best[candidate])
    return limit


@kernel
def _lowest_bit(mask: np.int64) -> int:
    """Counts the bits below it. The compiler knows this loop, and makes one instruction of it."""
    below, count = ~mask & (mask - 1), 0
    while below:
        below &= below - 1
        count += 1
    return count


@inner_kernel
def _near_boxes(join: Join, own: np.ndarray, boxes: np.ndarray, group: int, limit: float, out: np.ndarray) -> np.int64:
    """The distances to a group's boxes, than which no row in them is nearer, and a mask of those below `limit`."""
    for tile in range(TILE):
        out[tile] = 0
    for column in range(boxes.shape[1]):
        value = own[column]
        for tile in range(TILE):
            outside = max(max(boxes[group, column, 0, tile] - value, value - boxes[group, column, 1, tile]), 0.0)
            out[tile] = _joined(join, out[tile], outside)
    near = np.int64(0)
    for tile in range(TILE):
        near |= np.int64(out[tile] < limit) << tile
    return near


@inner_kernel
def _near_enemies(
    join: Join,
    own: np.ndarray,
    label: int,
    values: np.ndarray,
    labels: np.ndarray,
    tile: int,
    limit: float,
    out: np.ndarray,
) -> np.int64:
    """A mask of the tile's enemies below `limit`. Friends start there, and the work ends once all rows are."""
    for seat in range(TILE):
        out[seat] = limit if labels[tile, seat] == label else 0.0
    near = np.int64(0)
    for stride in range(values.shape[1] // STRIDE):
        column = np.uint32(stride * STRIDE)
        first, second, third, fourth = own[column], own[column + 1], own[column + 2], own[column + 3]
        near = np.int64(0)
        for seat in range(TILE):
            distance = _joined(join, out[seat], first - values[tile, column, seat])
            distance = _joined(join, distance, second - values[tile, column + 1, seat])
            distance = _joined(join, distance, third - values[tile, column + 2, seat])
            out[seat] = distance = _joined(join, distance, fourth - values[tile, column + 3, seat])
            near |= np.int64(distance < limit) << seat
        if not near:
            break
    return near


@inner_kernel
def _lower_by_tile(
    join: Join, place: int, extra: np.ndarray, tile: int, distances: np.ndarray, floor: float, best: np.ndarray
) -> float:
    """As `_lower`, by a whole tile. Distances are compared by their bits, which the processor does many at a time."""
    bits = FARTHEST
    for seat in range(TILE):
        bits = min(bits, np.float64(distances[seat]).view(np.int64))
    nearest, limit = np.int64(bits).view(np.float64), 0.0
    if not extra.shape[1]:
        best[0] = nearest
        return nearest
    for candidate in range(len(best)):
        if best[candidate] > max(nearest, floor):
            own, bits = extra[place // TILE, candidate, place % TILE], FARTHEST
            for seat in range(TILE):
                joined = _joined(join, distances[seat], own - extra[tile, candidate, seat])
                bits = min(bits, np.float64(joined).view(np.int64))
            best[candidate] = min(best[candidate], np.int64(bits).view(np.float64))
        limit = max(limit, best[candidate])
    return limit


@kernel
def scan_tiles(
    join: Join,
    values: np.ndarray,
    boxes: np.ndarray,
    labels: np.ndarray,
    places: np.ndarray,
    floor: np.ndarray,
    limits: np.ndarray,
    extra: np.ndarray,
    out: np.ndarray,
) -> None:
    """For the row at each place, its nearest enemy with each column of `extra` added, or with none if there is none.

    `limits` start as the ceilings, and fall. A row is done when every answer is down to its `floor`. Tiles are visited
    from the row's own outwards, and all rows visit a group of them while it is in the cache.
    """
    own, bounds, distances = np.empty((len(places), values.shape[1])), np.empty(TILE), np.empty(TILE)
    for query in range(len(places)):
        for column in range(values.shape[1]):
            own[query, column] = values[places[query] // TILE, column, places[query] % TILE]
        for candidate in range(out.shape[1]):
            out[query, candidate] = limits[query]
    for leap in range(2 * len(boxes)):
        for query in range(len(places)):
            place, limit = places[query], limits[query]
            home, group = place // TILE, (place // TILE // TILE) ^ leap
            if group >= len(boxes) or limit <= floor[query]:
                continue
            point, best, label = own[query], out[query], labels[home, place % TILE]
            near, step = _near_boxes(join, point, boxes, group, limit, bounds), 0
            while near and limit > floor[query]:
                at = _lowest_bit(near) if leap else (home % TILE) ^ step
                near, step, tile = near & ~(np.int64(1) << at), step + 1, group * TILE + at
                if tile >= len(values) or bounds[at] >= limit:
                    continue
                if _near_enemies(join, point, label, values, labels, tile, limit, distances):
                    limit = _lower_by_tile(join, place, extra, tile, distances, floor[query], best)
            limits[query] = limit


@kernel
def list_pairs(
    join: Join,
    values: np.ndarray,
    boxes: np.ndarray,
    labels: np.ndarray,
    places: np.ndarray,
    ceiling: np.ndarray,
    pairs: np.ndarray,
    out: np.ndarray,
) -> int:
    """The queries, places and distances of the enemies below each row's ceiling. Their number, or -1 if too many.

    All rows visit a group of tiles while it is in the cache.
    """
    own, bounds, distances = np.empty((len(places), values.shape[1])), np.empty(TILE), np.empty(TILE)
    for query in range(len(places)):
        for column in range(values.shape[1]):
            own[query, column] = values[places[query] // TILE, column, places[query] % TILE]
    count = 0
    for group in range(len(boxes)):
        for query in range(len(places)):
            point, label, limit = own[query], labels[places[query] // TILE, places[query] % TILE], ceiling[query]
            tiles = _near_boxes(join, point, boxes, group, limit, bounds)
            while tiles:
                tile, tiles = group * TILE + _lowest_bit(tiles), tiles & (tiles - 1)
                if tile >= len(values):
                    break
                near = _near_enemies(join, point, label, values, labels, tile, limit, distances)
                if near and count + TILE > len(out):
                    return -1
                while near:
                    at, near = _lowest_bit(near), near & (near - 1)
                    pairs[0, count], pairs[1, count], out[count] = query, tile * TILE + at, distances[at]
                    count += 1
    return count


@kernel
def extend_pairs(
    join: Join,
    extra: np.ndarray,
    ceiling: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    distances: np.ndarray,
    kept_first: np.ndarray,
    kept_second: np.ndarray,
    kept_distances: np.ndarray,
) -> int:
    """Add the columns of `extra` to the distances, and keep the pairs that are still below their ceilings."""
    count = 0
    for pair in range(len(first)):
        row, enemy, distance = first[pair], second[pair], distances[pair]
        for column in range(extra.shape[1]):
            distance = _joined(join, distance, extra[row, column] - extra[enemy, column])
            if column % 4 == 3 and distance >= ceiling[row]:
                break
        kept_first[count], kept_second[count], kept_distances[count] = row, enemy, distance
        count += distance < ceiling[row]
    return count


@kernel
def scan_pairs(
    join: Join,
    rows: np.ndarray,
    spans: np.ndarray,
    second: np.ndarray,
    distances: np.ndarray,
    floor: np.ndarray,
    ceiling: np.ndarray,
    extra: np.ndarray,
    out: np.ndarray,
) -> None:
    """As `scan_tiles`, for rows whose pairs are listed from `spans[query, 0]` to `spans[query, 1]`."""
    for query in range(len(rows)):
        best = out[query]
        for candidate in range(len(best)):
            best[candidate] = ceiling[query]
        for start in range(spans[query, 0], spans[query, 1], TILE):
            end = min(start + TILE, spans[query, 1])
            if _lower(join, extra[rows[query]], extra, second[start:end], distances[start:end], best) <= floor[query]:
                break


@kernel
def scan_lines(join: Join, values: np.ndarray, order: np.ndarray, label: np.ndarray, out: np.ndarray) -> None:
    """Lower `out` to each row's nearest enemy in each single column: the last one passed on the way up or down."""
    for column in range(len(values)):
        for direction in (1, -1):
            enemy, last_value, last_label = np.inf, np.inf, label[0]
            for row in order[column, ::direction]:
                enemy = last_value if label[row] != last_label else enemy
                last_value, last_label = values[column, row], label[row]
                out[column, row] = min(out[column, row], _joined(join, 0.0, last_value - enemy))
