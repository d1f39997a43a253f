"""From an order of the variables to the tables of a binary junction tree, numbered as in `layout`.

Bucket elimination (Dechter, 1999): a table waits for the first of its variables to go. The tables that wait
for one variable are joined in pairs, the smallest clique first.
"""

from pgmstudio.inference.interpreting import Prompt
from pgmstudio.inference.jit import any_int, entry, kernel
from pgmstudio.inference.layout import Integers, Records

# Pairing is quadratic, so it looks only at this many of the smallest tables.
_PAIRING_WINDOW = 8
#: The rows of `notes`. By variable: its number of states, how many tables that are not yet joined have it,
#: its run in the join under way, the factor at which its findings enter, and its place in the order.
_SIZE, _HOLDERS, _RUN, _HOME, _TURN = range(5)
#: By table: its cells, a digest of its variables, the next table in its bucket, and what a factor has become.
#: By turn: the first table that waits for it. And the tables of the present bucket.
_CELLS, _DIGEST, _NEXT, _JOINED, _BUCKET, _STACK = range(5, 11)
NOTE_ROWS = 11
_SHARED, _LEFT, _RIGHT, _SUMMED = range(1, 5)


@kernel
def _join(left: int, right: int, new: int, tables: Records, axes: Integers, notes: Integers) -> int:
    """Writes the table `new`. Returns how many terms each cell adds up, or 0 if `axes` is too short."""
    # The kernels run along the variables that only the right table has, so it is the larger one.
    if notes[_CELLS, left] > notes[_CELLS, right]:
        left, right = right, left
    one, other, table = tables[left], tables[right], tables[new]
    end = table.start = tables[new - 1].summed_end
    if end + one.end - one.start + other.end - other.start > len(axes):
        return 0
    for axis in range(other.start, other.end):
        notes[_RUN, axes[axis]] = _RIGHT
    for axis in range(one.start, one.end):
        variable, run = axes[axis], _LEFT
        if notes[_RUN, variable]:
            notes[_HOLDERS, variable] -= 1
            run = _SHARED if notes[_HOLDERS, variable] > 1 else _SUMMED
        notes[_RUN, variable] = run
    cells, terms, digest = 1, 1, 0
    for run in range(_SHARED, _SUMMED + 1):
        source = one if run == _LEFT else other
        for axis in range(source.start, source.end):
            variable = axes[axis]
            if notes[_RUN, variable] == run:
                notes[_RUN, variable], axes[end] = 0, variable
                end += 1
                if run == _SUMMED:
                    terms *= notes[_SIZE, variable]
                else:
                    cells *= notes[_SIZE, variable]
                    digest += notes[_DIGEST, len(tables) + variable]
        table.shared_end, table.left_end, table.end = table.left_end, table.end, table.summed_end
        table.summed_end = end
    table.left, table.right, notes[_CELLS, new], notes[_DIGEST, new] = left, right, cells, digest
    return terms


@kernel
def _put(index: int, end: int, tables: Records, axes: Integers, notes: Integers) -> None:
    """Lets a table wait for the first of its variables, or else for the turn `end`."""
    for axis in range(tables[index].start, tables[index].end):
        turn = notes[_TURN, axes[axis]]
        end = turn if turn < end else end
    notes[_NEXT, index], notes[_BUCKET, end] = notes[_BUCKET, end], index


@kernel
def _stack(turn: int, notes: Integers) -> int:
    """Lists a bucket's tables, largest first and alike ones together (Shell, 1959), and returns how many."""
    count, table = 0, notes[_BUCKET, turn]
    while table >= 0:
        notes[_STACK, count], table = table, notes[_NEXT, table]
        count += 1
    gap = count
    while gap > 1:
        gap = (gap + 1) // 3
        for place in range(gap, count):
            table = notes[_STACK, place]
            while place >= gap:
                other = notes[_STACK, place - gap]
                lead = notes[_CELLS, other] - notes[_CELLS, table]
                if lead > 0 or (lead == 0 and notes[_DIGEST, other] <= notes[_DIGEST, table]):
                    break
                notes[_STACK, place] = other
                place -= gap
            notes[_STACK, place] = table
    return count


@kernel
def _take_pair(count: int, tables: Records, axes: Integers, notes: Integers) -> tuple[int, int]:
    """Takes the two tables with the smallest clique off the stack."""
    least = first = second = -1
    for one in range(count - _PAIRING_WINDOW if count > _PAIRING_WINDOW else 0, count):
        left = tables[notes[_STACK, one]]
        for axis in range(left.start, left.end):
            notes[_RUN, axes[axis]] = _LEFT
        for other in range(one + 1, count):
            cells, right = notes[_CELLS, notes[_STACK, one]], tables[notes[_STACK, other]]
            for axis in range(right.start, right.end):
                if not notes[_RUN, axes[axis]]:
                    cells *= notes[_SIZE, axes[axis]]
            if least < 0 or cells < least:
                least, first, second = cells, one, other
        for axis in range(left.start, left.end):
            notes[_RUN, axes[axis]] = 0
    pair = notes[_STACK, first], notes[_STACK, second]
    for place in range(first, count - 2):
        notes[_STACK, place] = notes[_STACK, place + 1 + (place + 1 >= second)]
    return pair


@kernel
def _enter(
    given: Integers, factors: int, first_state: Integers, tables: Records, axes: Integers, notes: Integers
) -> None:
    """Writes the tables of the factors and the findings, and finds each variable's smallest factor."""
    count, end = len(first_state) - 1, 0
    for variable in range(count):
        first_state[variable + 1] = first_state[variable] + given[variable]
        notes[_SIZE, variable], notes[_TURN, given[count + variable]] = given[variable], variable
        notes[_HOME, variable] = notes[_BUCKET, variable] = -1
        # Sums of cubes seldom agree by chance, and if they do, the tree is no less right.
        notes[_DIGEST, len(tables) + variable] = (variable + 1) * (variable + 1) * (variable + 1)
    notes[_BUCKET, count] = -1
    for index in range(factors + count):
        table, start, cells = tables[index], end, 1
        end += given[2 * count + index] if index < factors else 1
        table.start, table.left, table.right = start, -1, -1
        table.shared_end = table.left_end = table.end = table.summed_end = end
        for axis in range(start, end):
            variable = axes[axis] = given[2 * count + factors + axis] if index < factors else index - factors
            cells *= notes[_SIZE, variable]
            notes[_HOLDERS, variable] += 1
            notes[_DIGEST, index] += notes[_DIGEST, len(tables) + variable]
        notes[_CELLS, index], notes[_JOINED, index] = cells, index
        for axis in range(start, end if index < factors else start):
            home = notes[_HOME, axes[axis]]
            if home < 0 or cells < notes[_CELLS, home]:
                notes[_HOME, axes[axis]] = index


@Prompt
@entry
def join_all(
    given: Integers,
    last: int,
    keep: bool,
    first_state: Integers,
    tables: Records,
    axes: Integers,
    notes: Integers,
) -> tuple[int, int, int]:
    """Returns the length of `axes` that was used, or −1 if it is too short, and a tree's cells and offsets.

    `given` lists the variables' sizes, their order, each factor's number of variables, those variables, and
    the `last` variables, which `build_tree` describes. `first_state` and `notes` start as zeros.
    """
    count = len(first_state) - 1
    leaves = new = (len(tables) + 1) // 2
    factors, terms = leaves - count, any_int(0)
    _enter(given, factors, first_state, tables, axes, notes)
    for place in range(len(given) - last, len(given)):
        # A variable cannot leave the tree before its findings have entered, so holding them back delays it.
        variable = given[place]
        notes[_HOME, variable] = -1
        if keep:
            notes[_HOLDERS, variable] += 1
            notes[_TURN, variable] = count
    # In the first of two rounds come the variables of just one factor, which their findings sum out of it.
    for place in range(2 * count):
        variable = place if place < count else place - count
        home = notes[_HOME, variable]
        if home >= 0 and (place >= count or notes[_HOLDERS, variable] == 2):
            more = _join(factors + variable, notes[_JOINED, home], new, tables, axes, notes)
            if not more:
                return -1, 0, 0
            notes[_JOINED, home], notes[_JOINED, factors + variable], notes[_HOME, variable] = new, -1, -1
            terms, new = terms + more, new + 1
    for index in range(leaves):
        if notes[_JOINED, index] >= 0:
            _put(notes[_JOINED, index], count, tables, axes, notes)
    for turn in range(count + 1):
        waiting = _stack(turn, notes)
        height, place, digest = any_int(0), 0, -1
        while place < waiting or height > 1:
            if place < waiting:
                # Tables of the same variables are joined as they come.
                right, before = notes[_STACK, place], digest
                place, digest = place + 1, notes[_DIGEST, right]
                if digest != before:
                    notes[_STACK, height] = right
                    height += 1
                    continue
                left = notes[_STACK, height - 1]
            else:
                left, right = _take_pair(height, tables, axes, notes)
                height -= 1
            more = _join(left, right, new, tables, axes, notes)
            if not more:
                return -1, 0, 0
            notes[_STACK, height - 1] = new
            terms, new = terms + more, new + 1
        if waiting:
            _put(notes[_STACK, 0], count, tables, axes, notes)
    total = separators = largest = largest_factor = 0
    for index in range(new):
        cells = notes[_CELLS, index]
        total += cells
        separators += cells + 1 if index >= leaves else 0
        largest = cells if cells > largest else largest
        largest_factor = largest if index < factors else largest_factor
    # Beyond the tables, room to add up the ratios of two; beyond the cliques' lists, room for a factor's.
    return tables[new - 1].summed_end, total + 3 * largest, 2 * (separators + terms) + largest_factor
