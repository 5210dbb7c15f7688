"""Every veto by name: a reason why a candidate is not the remembered element, however well it scores.

Each takes a `Pairing` and returns its reason, or "". `benchmarks/matcher_vetoes.py` measures what each one earns.
"""

from collections.abc import Callable, Collection

from optics.matching import place_vetoes, row_vetoes, value_vetoes, vetoes
from optics.matching.pairing import Pairing

Veto = Callable[[Pairing], str]

ABOUT_KIND: tuple[Veto, ...] = (vetoes.other_secrecy, vetoes.other_input_type, vetoes.other_kind)
ABOUT_MEANING: tuple[Veto, ...] = (
    vetoes.known_as_another,
    value_vetoes.struck_out,
    vetoes.contrary_name,
    vetoes.contrary_alias,
)
# These only say that too little speaks for the candidate, so a trial may prove it all the same.
LACK_OF_EVIDENCE: tuple[Veto, ...] = (vetoes.longer_name, vetoes.other_picture, vetoes.nothing_in_common)
ABOUT_VALUES: tuple[Veto, ...] = (
    value_vetoes.was_beside_value,
    value_vetoes.other_form,
    value_vetoes.only_in_same_place,
)
ABOUT_ROWS: tuple[Veto, ...] = (row_vetoes.unknown_row, row_vetoes.other_row)
ABOUT_PLACE: tuple[Veto, ...] = (
    place_vetoes.other_list,
    place_vetoes.other_subject,
    place_vetoes.other_section,
    place_vetoes.in_or_out_of_dialog,
    place_vetoes.neighbours_gone,
    place_vetoes.other_generic_link,
    place_vetoes.same_words_elsewhere,
)
VETOES: tuple[Veto, ...] = (
    *ABOUT_KIND,
    *ABOUT_MEANING,
    *LACK_OF_EVIDENCE,
    *ABOUT_VALUES,
    *ABOUT_ROWS,
    row_vetoes.other_question,
    *ABOUT_PLACE,
    vetoes.lost_part,
)
BEFORE_A_TRIAL = tuple(veto for veto in VETOES if veto not in LACK_OF_EVIDENCE)


def first_veto(pair: Pairing, among: Collection[Veto] = VETOES) -> str:
    return next(filter(None, (veto(pair) for veto in among)), "")
