"""The served pages and the saved replays, in Chromium."""

import subprocess
import sys

import nbformat
import pytest
from plyground import GAMES, LEVELS, Position, render
from plyground.record import GameRecord
from plyground.render._games import LOOKS, last_move
from plyground.render._shapes import stacked
from plyground.tournament import run_tournament
from visuals.helpers import HOSTILE, X_WINS, button, random_game, square, until

WON = GameRecord.from_position(Position("tictactoe", X_WINS), ("Ada", "Bo"))
SHAPES = "group => [...group.querySelectorAll(':scope > g > *')].map(e => e.outerHTML).sort()"


def moves(page):
    return page.locator(".moves > div")


def opened(page, tmp_path, html, fragment=""):
    (tmp_path / "page.html").write_text(html, encoding="utf-8")
    page.goto((tmp_path / "page.html").as_uri() + fragment)


def test_a_game_against_the_computer_is_played_to_its_end(page, expect, server):
    page.goto(server)
    page.locator(".games").get_by_text("Tic-tac-toe").click()
    expect(page.locator(".target")).to_have_count(9)
    opponent = page.get_by_label("Opponent")
    assert [o.get_attribute("value") for o in opponent.locator("option").all()][:-1] == [*LEVELS]
    opponent.select_option("full")
    headline = page.locator(".status b")
    while headline.text_content() == "X to move":
        played = moves(page).count()
        page.locator(".target").first.click()
        expect(moves(page).nth(played)).to_be_visible()
        expect(headline).not_to_have_text("O to move")
    outcome = Position("tictactoe", moves(page).all_text_contents()).outcome
    assert (headline.text_content(), outcome.winner) in [("O wins", 1), ("Draw", None)]
    expect(page.locator(".target")).to_have_count(0)


@pytest.mark.parametrize("game", ["builders", "laskermorris"])
def test_two_people_finish_a_game_without_waiting_between_clicks(page, expect, server, game):
    ends = (random_game(game, seed)[-1] for seed in range(1000))
    end = next(end for end in ends if end.outcome.winner == 1)
    opening, ending = end.moves[:-6], end.moves[-6:]
    page.goto(f"{server}/play/{game}#opponent=person&moves={','.join(opening)}")
    page.locator(".target").first.wait_for()
    clicks = [word for move in ending for word in move.split() if word in end.squares]
    places = {name: square(page, name).bounding_box() for name in set(clicks)}
    for place in map(places.get, clicks):
        page.mouse.click(place["x"] + place["width"] / 2, place["y"] + place["height"] / 2)
    expect(moves(page)).to_have_text(end.moves)
    expect(page.locator(".status b")).to_have_text(f"{LOOKS[game].sides[1]} wins")


def test_the_keyboard_plays_asks_for_a_hint_undoes_and_restarts(page, expect, server):
    page.goto(f"{server}/play/tictactoe#opponent=person&moves=a1,a3,b1")
    square(page, "a3").focus()
    for key in ["ArrowRight", "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    expect(moves(page).last).to_have_text("b2")
    page.keyboard.press("h")
    expect(square(page, "c1")).to_have_attribute("data-hint", "★")
    page.keyboard.press("u")
    expect(moves(page)).to_have_count(3)
    page.reload()
    expect(moves(page)).to_have_text(["a1", "a3", "b1"])
    page.keyboard.press("Shift+R")
    expect(moves(page)).to_have_count(0)


def test_an_answer_that_comes_after_undo_is_dropped(page, expect, server):
    held = []
    page.route("**/best-move", lambda route: held.append(route))
    page.goto(f"{server}/play/tictactoe")
    square(page, "b2").click()
    expect(page.locator(".status")).to_contain_text("Thinking")
    button(page, "Undo").click()
    expect(moves(page)).to_have_count(0)
    square(page, "a1").click()
    until(lambda: page.wait_for_timeout(10) or len(held) == 2)
    held[0].fulfill(json={"best_move": "c3"})
    page.wait_for_timeout(100)
    held[1].fulfill(json={"best_move": "b2"})
    expect(moves(page)).to_have_text(["a1", "b2"])


def test_a_failed_search_is_explained_and_can_be_asked_for_again(page, expect, server):
    page.route("**/best-move", lambda route: route.abort(), times=1)
    page.goto(f"{server}/play/tictactoe")
    square(page, "b2").click()
    expect(page.locator(".error")).to_contain_text("Is plyground still running?")
    square(page, "a1").click()
    expect(moves(page)).to_have_count(2)
    expect(page.locator(".error")).to_be_hidden()


def test_a_bad_address_gives_a_reason_and_a_new_game(page, expect, server):
    page.goto(f"{server}/play/tictactoe#moves=z9")
    expect(page.locator(".error")).to_contain_text("z9")
    expect(page.locator(".target")).to_have_count(9)


def test_a_chosen_record_is_replayed(page, expect, server, tmp_path):
    WON.save(tmp_path / "won.json")
    page.goto(f"{server}/replay")
    page.locator("[type=file]").set_input_files(__file__)
    expect(page.locator(".problem")).to_contain_text("a game record is JSON")
    page.locator("[type=file]").set_input_files(tmp_path / "won.json")
    expect(page.locator(".status")).to_have_text("Ada winsthree in a row")


@pytest.mark.parametrize("game", GAMES)
def test_every_step_back_shows_the_drawing_of_its_position(page, tmp_path, game):
    positions = random_game(game, seed=3)[:24]
    opened(page, tmp_path, render.replay_page(GameRecord.from_position(positions[-1])))
    board = page.locator(".board > svg")
    compare = f"""(board, markup) => {{
        const fresh = board.cloneNode();
        fresh.innerHTML = markup;
        return [board, fresh].map({SHAPES});
    }}"""
    for position in reversed(positions):
        drawing = stacked(LOOKS[game].draw(position, last_move(position)))
        shown, wanted = board.evaluate(compare, f"<g>{drawing}</g>")
        assert shown == wanted != []
        page.keyboard.press("ArrowLeft")


def test_a_record_steps_and_plays_in_an_exported_notebook(tab, expect, tmp_path):
    output = nbformat.v4.new_output("display_data", {"text/html": WON._repr_html_()})
    cells = [nbformat.v4.new_code_cell("record", outputs=[output]) for _ in range(2)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "game.ipynb")
    export = [sys.executable, "-m", "nbconvert", "--to", "html", "game.ipynb"]
    subprocess.run(export, cwd=tmp_path, check=True, capture_output=True)
    tab.route("https://**", lambda route: route.abort())  # nbconvert's own scripts
    tab.clock.install()
    tab.goto((tmp_path / "game.html").as_uri())
    one, other = tab.locator(".card").first, tab.locator(".card").last
    button(one, "Start").click()
    button(one, "Forward").click()
    expect(one.locator(".status b")).to_have_text("Move 1 of 5")
    expect(other.locator(".status b")).to_have_text("Ada wins")
    button(one, "Play").click()
    tab.clock.run_for(5000)
    expect(one.locator(".status b")).to_have_text("Ada wins")
    expect(button(one, "Play")).to_be_visible()


def test_the_viewer_opens_the_game_in_its_address(page, expect, tmp_path):
    ends = [random_game("laskermorris", seed)[-1] for seed in range(200)]
    html = render.replay_viewer([GameRecord.from_position(end) for end in ends])
    assert len(html) < 60_000 + 15 * sum(len(end.moves) for end in ends)
    opened(page, tmp_path, html, "#199")
    expect(moves(page)).to_have_text(ends[198].moves)
    page.get_by_text("Next").click()
    expect(moves(page)).to_have_text(ends[199].moves)
    opened(page, tmp_path, html, "#201")
    expect(page.locator(".problem")).to_contain_text("There is no game 201")
    expect(page.locator(".card")).to_be_hidden()


def test_a_tournament_report_links_to_its_replays(page, expect, tmp_path):
    bot = "plyground bot tictactoe --level random"
    (tmp_path / "t.toml").write_text(f'game = "tictactoe"\n[agents]\nada = "{bot}"\nbo = "{bot}"')
    results = run_tournament(tmp_path / "t.toml")
    results.save_html(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    page.locator("a[href$='#2']").first.click()
    second = list(results.records())[1]
    expect(page.locator(".name")).to_have_text(list(second.players))
    expect(moves(page)).to_have_text(list(second.moves))


@pytest.mark.parametrize(
    ("players", "ending"),
    [(("Ada", "Bo"), "Bo wins"), (("Bo", "Bo"), "O wins"), (("Ada", "java " * 9), "O wins")],
)
def test_the_result_names_the_side_when_a_name_would_not_do(players, ending):
    record = GameRecord("tictactoe", (), players, 1, "timeout")
    assert f". {ending}: " in render.replay_html(record)


def test_a_position_is_no_record():
    with pytest.raises(TypeError, match="from_position"):
        render.replay_page(Position("builders"))


@pytest.mark.parametrize("make", [render.replay_html, render.replay_page])
def test_everything_in_a_record_stays_text(page, expect, tmp_path, make):
    record = GameRecord(
        HOSTILE, (HOSTILE,), (HOSTILE, "{loser}"), 0, HOSTILE, HOSTILE, ("", HOSTILE)
    )
    opened(page, tmp_path, make(record))
    for part in [".title", ".name", ".moves", ".status span", "pre:not(.error)", ".board text"]:
        expect(page.locator(part).first).to_have_text(HOSTILE)
    assert page.locator("img").count() == 0


def test_the_board_follows_a_dark_theme(page, expect, tmp_path):
    opened(page, tmp_path, render.replay_page(WON))
    tile = page.locator(".board rect").first
    expect(tile).to_have_css("fill", "rgb(240, 235, 223)")
    page.emulate_media(color_scheme="dark")
    expect(tile).to_have_css("fill", "rgb(42, 49, 61)")
