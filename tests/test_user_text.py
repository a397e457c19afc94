"""Bytes become the text that their author saw, however short the file."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from plyground._user_text import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["", "x", "é", "Zoë\r\n", "# Núñez\nx = 1\n", "fee = “5 €”"])
def test_a_short_file(text, encoding):
    assert decode(text.encode(encoding)) == text


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\ufeff")))
@example("🚀🚀 Rockets\npython bot.py")
@example("┌───┬───┐\n│ ● │ ○ │\n└───┴───┘")
@example("words = open(name, encoding='cp1252')\nPIECE = 'é'")
@example("\n\n# Too late to count, coding: latin-1\nPIECE = 'é'")
@example("+/v8 is how UTF-7 begins, é")
@example("x = 1\n" * 5000 + "PIECE = 'é'" + "\nx = 1" * 5000)
def test_utf_8_is_never_misread(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    ("encoding", "word"),
    [("latin-1", "é"), ("cp1250", "Łódź"), ("koi8-r", "ход"), ("gbk", "棋"), ("mac-roman", "é")],
)
@pytest.mark.parametrize("line", ["# coding: {}", "#!python\r\n# vim: fileencoding={}"])
def test_a_coding_line_names_any_other_encoding(line, encoding, word):
    text = f"{line.format(encoding)}\nWORD = '{word}'\n"
    assert decode(text.encode(encoding)) == text


def test_a_comment_in_an_unknown_encoding_spoils_no_code():
    assert decode("# 盤面、手\nx = 1\n".encode("shift_jis")).endswith("\nx = 1\n")


@settings(derandomize=True, database=None, deadline=None)
@given(st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb\xbf", b"# coding: rot13\n"]), st.binary())
def test_any_bytes_give_text(start, rest):
    assert len(decode(start + rest)) <= len(start + rest)
