"""Any text as LaTeX that each engine can set. A letter that no installed font has is printed as its code."""

import re
import unicodedata

from mvlr_engine.export.report.printed_table import DIGIT_SPACE, POINT_SPACE, UNBROKEN_SPACE

_GREEK = {
    letter: "\\" + unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
_MATHS = {
    **_GREEK,
    **{letter: "\\" + _GREEK[letter.lower()][1:].title() for letter in "ΓΔΘΛΞΠΣΥΦΨΩ"},
    **{mark: f"{{}}^{{{plain}}}" for mark, plain in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵀ", "0123456789-T", strict=True)},
    **{mark: f"{{}}_{{{plain}}}" for mark, plain in zip("₀₁₂₃₄₅₆₇₈₉ᵢⱼ", "0123456789ij", strict=True)},
    "Ŷ": r"\hat{Y}",
    "ŷ": r"\hat{y}",
    "−": "-",
    "<": "<",
    ">": ">",
    "|": "|",
    "×": r"\times",
    "·": r"\cdot",
    "±": r"\pm",
    "√": r"\surd",
    "≤": r"\leq",
    "≥": r"\geq",
    "≠": r"\neq",
    "≈": r"\approx",
    "→": r"\rightarrow",
    "∞": r"\infty",
}
_SPELLINGS = str.maketrans(
    {
        **{mark: f"\\ensuremath{{{maths}}}" for mark, maths in _MATHS.items()},
        **{mark: f"\\{mark}" for mark in "#$%&_{}"},
        **{mark: f"{{{mark}}}" for mark in "[]*`"},  # after \\ or a rule, these would be read as its argument
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        '"': r"\texttt{\char34}",
        DIGIT_SPACE: r"\phantom{0}",
        POINT_SPACE: r"\phantom{.}",
        UNBROKEN_SPACE: "~",
        **dict.fromkeys([*range(0x2400, 0x2420), 0xFFFD], "?"),
    }
)
_ACCENTS = {"\u0301": "acute", "\u0302": "hat", "\u0304": "bar", "\u0308": "ddot"}
_LOOKALIKES = {**dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)), "ς": r"\varsigma"}
_EVERY_ENGINE = r"\0-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-žȘ-ț–—‘’‚“”„†‡•…‰€™"
_SPELT = "".join(chr(code) for code in _SPELLINGS if code > 0xFF)
_GREEK_LETTER = "[ΆΈ-ΊΌΎ-ΡΣ-ώ]"
# By the font encoding that gives them to pdfLaTeX. One or two plain Greek letters are symbols, not a word.
_WORDS = re.compile(
    f"(?P<LGR>(?![{_SPELT}]{{1,2}}(?!{_GREEK_LETTER})){_GREEK_LETTER}+)"
    "|(?P<T2A>[ЁЂЄ-ЋЎ-яёђє-ћўџЃЌѓќҐ-ғҚқҢңҮ-ҳҺһӘәӨө]+)"
    "|(?P<T5>[ƠơƯưẠ-ỹ]+)"
    f"|(?P<none>[^{_EVERY_ENGINE}{_SPELT}\u0302\u0304][^{_EVERY_ENGINE}{_SPELT}]*)"
)
_FONTS = (
    "CMU Serif, Times New Roman, Liberation Serif, DejaVu Serif, DejaVu Sans, FreeSerif, Noto Serif CJK SC, SimSun, "
    "Yu Mincho, Malgun Gothic, Nirmala UI, Leelawadee UI, Arial Unicode MS, Droid Sans Fallback"
)
_LETTERS = r"""% \mvlrletters{encoding}{letters}{stand-in} takes the first of these fonts that has them.
\ExplSyntaxOn
\cs_if_exist:NTF \fontspec_set_family:Nnn {
  \clist_clear_new:N \l_mvlr_fonts_clist
  \clist_map_inline:nn {FONTS} { \IfFontExistsTF {#1} {
    \fontspec_set_family:Nnn \l_tmpa_tl {} {#1} \clist_put_right:NV \l_mvlr_fonts_clist \l_tmpa_tl } {} }
  \cs_set_protected:Npn \mvlrletters #1#2#3 { \tl_set:Nn \l_tmpb_tl {#3}
    \clist_map_inline:Nn \l_mvlr_fonts_clist {
      { \fontfamily{##1} \selectfont \bool_gset_true:N \g_tmpa_bool
        \tl_map_inline:nn {#2} { \iffontchar \font `####1 \else \bool_gset_false:N \g_tmpa_bool \fi } }
      \bool_if:NT \g_tmpa_bool { \tl_set:Nn \l_tmpb_tl { \fontfamily{##1} \selectfont #2 } \clist_map_break: } }
    { \l_tmpb_tl } }
} { \cs_set_protected:Npn \mvlrletters #1#2#3 {
  \cs_if_exist:cTF {T@#1} { { \fontencoding{#1} \selectfont #2 } } {#3} } }
\ExplSyntaxOff
""".replace("FONTS", _FONTS.replace(" ", "~"))


def escaped(text: str) -> str:
    pieces, done, text = [], 0, unicodedata.normalize("NFC", text)
    for word in _WORDS.finditer(text):
        stand_in = "".join(map(_stand_in, word[0]))
        pieces += [_spelt(text[done : word.start()]), f"\\mvlrletters{{{word.lastgroup}}}{{{word[0]}}}{{{stand_in}}}"]
        done = word.end()
    return "".join([*pieces, _spelt(text[done:])])


def encodings(body: str) -> list[str]:
    return sorted(set(re.findall(r"\\mvlrletters\{(\w+)", body)) - {"none"})


def font_packages(body: str) -> str:
    line = "\\IfFileExists{%senc.def}{\\usepackage[%s]{fontenc}}{}\n"
    wanted = (line % (name.lower(), name) for name in encodings(body))
    return f"\\ifdefined\\Umathcode\\usepackage{{fontspec}}\\else\n{''.join(wanted)}\\usepackage[T1]{{fontenc}}\\fi"


def defining_letters(body: str) -> str:
    """The body, after the definition of any command of ours that it uses."""
    return _LETTERS + body if "\\mvlrletters" in body else body


def _spelt(text: str) -> str:
    def accented(found: re.Match[str]) -> str:
        return f"\\ensuremath{{\\{_ACCENTS[found[3]]}{{{found[1] or found[2] or ''}}}}}"

    return re.sub(r"(?:\\ensuremath\{(\\\w+)\}|([A-Za-z]))?([\u0302\u0304])", accented, text.translate(_SPELLINGS))


def _stand_in(letter: str) -> str:
    """Greek can be had from the mathematical fonts, which are always there."""
    base, *marks = list(unicodedata.normalize("NFD", letter))
    maths = _LOOKALIKES.get(base) or _MATHS.get(base)
    if maths is None or not _ACCENTS.keys() >= set(marks):
        return f"\\texttt{{U+{ord(letter):04X}}}\\allowbreak{{}}"
    for mark in marks:
        maths = f"\\{_ACCENTS[mark]}{{{maths}}}"
    return f"\\ensuremath{{{maths}}}"
