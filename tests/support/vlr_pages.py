"""Small made-up pages with the structure of VLR.gg's."""

OWLS_WIN = "1111111122221212111"  # 13-6
FOXES_WIN = "22222222211121222"  # 4-13
OVERTIME = "12" * 12 + "1211"  # 15-13
VETO = "FX.B ban Bind; ÖWL ban Split; FX.B pick Lotus; ÖWL pick Haven; Pearl remains"
MAPS = (("Lotus", 2, OWLS_WIN), ("Haven", 1, FOXES_WIN), ("Pearl", None, OVERTIME))


def _attacks(team, number):
    """Team 1 starts on attack."""
    return (number <= 12 or (number > 24 and number % 2 == 1)) == (team == 1)


def _map_team(team, winners):
    won = [number for number, winner in enumerate(winners, 1) if winner == str(team)]
    attack = sum(_attacks(team, number) for number in won if number <= 24)
    extra = sum(number > 24 for number in won)
    halves = [
        f'<span class="mod-t">{attack}</span>',
        f'<span class="mod-ct">{len(won) - attack - extra}</span>',
    ][:: 1 if team == 1 else -1]
    overtime = f'<span class="mod-ot">{extra}</span>' if len(winners) > 24 else ""
    return (
        f'<div class="team"><div class="score">{len(won)}</div>{"/".join(halves)}{overtime}</div>'
    )


def _strip(winners):
    columns = ['<div class="team">ÖWL</div><div class="team">FX.B</div>']
    for number, winner in enumerate(map(int, winners), 1):
        side = "mod-t" if _attacks(winner, number) else "mod-ct"
        squares = ['<div class="rnd-sq"></div>'] * 2
        squares[winner - 1] = f'<div class="rnd-sq mod-win {side}"><img src="/r/elim.webp"></div>'
        columns.append(f'<div class="rnd-num">{number}</div>{"".join(squares)}')
    return "".join(f'<div class="vlr-rounds-row-col">{column}</div>' for column in columns)


def _board(team, grid):
    rows = ""
    for player in range(10 * team, 10 * team + 5):
        who = f'<a href="/player/{player}/x"><div class="text-of">p{player}</div></a>'
        agent = '<span class="mod-agent"><img title="Sova"></span>'
        figures = {
            "rating2": 1.25,
            "acs": 210,
            "kills": player,
            "deaths": 9,
            "assists": 4,
            "adr": 140,
        }
        cells = {
            column: f'<span class="mod-t">1</span><span class="mod-both">{value}</span>'
            for column, value in figures.items()
        }
        if grid:
            stats = "".join(f'<div data-col="{key}">{cell}</div>' for key, cell in cells.items())
            rows += f'<div class="ovw-row"><div class="mod-player">{who}{agent}</div>{stats}</div>'
        else:
            stats = "".join(f"<td>{cell}</td>" for cell in cells.values())
            rows += f'<tr><td class="mod-player">{who}</td><td>{agent}</td>{stats}</tr>'
    if grid:
        return f'<div class="ovw-table"><div class="ovw-row mod-head"></div>{rows}</div>'
    headings = "".join(f"<th>{h}</th>" for h in ("", "", "R", "ACS", "K", "D", "A", "ADR"))
    return f'<table class="mod-overview"><tr>{headings}</tr>{rows}</table>'


def _block(game_id, name, picker, winners, grid):
    pick = f'<span class="picked mod-{picker}">PICK</span>' if picker else ""
    return (
        f'<div class="vm-stats-game" data-game-id="{game_id}"><div class="vm-stats-game-header">'
        f'{_map_team(1, winners)}<div class="map"><span>{name}{pick}</span></div>'
        f"{_map_team(2, winners)}</div>{_strip(winners)}{_board(1, grid)}{_board(2, grid)}</div>"
    )


def match_page(
    match_id=901,
    *,
    maps=MAPS,
    score=(2, 1),
    status="final",
    best_of="Bo3",
    note=VETO,
    event="VCT 2031: EMEA Stage 1",
    stage="Playoffs: Final",
    start="2021-07-01 21:30:00",
    grid=True,
):
    blocks = "".join(_block(number, *played, grid) for number, played in enumerate(maps, 1))
    return f"""<html><head><link rel="canonical" href="https://vlr.test/{match_id}/owls"></head><body>
<div class="match-header">
<a class="match-header-event" href="/event/77/x"><div><div>{event}</div>
<div class="match-header-event-series">{stage}</div></div></a>
<div class="match-header-date"><div data-utc-ts="{start}"></div><div>Patch 10.10</div></div>
<a class="match-header-link mod-1" href="/team/5/x"><div class="wf-title-med">Night Owls</div></a>
<div class="match-header-vs-note">{status}</div>
<div><span>{score[0]}</span><span class="match-header-vs-score-colon">:</span>
<span>{score[1]}</span></div>
<div class="match-header-vs-note">{best_of}</div>
<a class="match-header-link mod-2" href="/team/6/x">
<div class="wf-title-med">Acme Cola Foxes<div>(Foxes)</div></div></a>
<div class="match-header-note">{note}</div></div>
<div class="vm-stats" data-match-id="4">
<div class="vm-stats-game" data-game-id="all">{_board(1, grid)}{_board(2, grid)}</div>{blocks}</div>
<div class="post">a visitor's opinion</div><form><input name="token" value="s3cret"></form>
</body></html>"""


def event_page(statuses):
    """An event's list, from the status of each match id."""
    teams = "".join(f'<div class="match-item-vs-team-name">{t}</div>' for t in ("Foxes", "TBD"))
    rows = "".join(
        f'<a class="match-item" href="/{key}/owls">{teams}<div class="ml-status">{status}</div></a>'
        for key, status in statuses.items()
    )
    return (
        '<link rel="canonical" href="https://vlr.test/event/77/x">'
        f'<div class="event-header"><h1>Owl Cup</h1></div><a href="/555/forum-thread">Hot</a>{rows}'
    )
