"""What a partial match may and may not cut."""

import pytest

from optics.words import holds_unspaced_part, holds_words, stands_alone, tidy

WHOLE = [
    ("You have 3 items.", "3 items"),
    ("Signed in as ana@shop.test.", "ana@shop.test"),
    ("Write to <ana@shop.test>", "ana@shop.test"),
    ("メールはana@shop.testです", "ana@shop.test"),
    ("Total: 1\u202f250,00 €", "1 250,00 €"),
    ("Total $25.00.", "25.00"),
    ("Only 5% left", "5"),
    ("Placed Dec 25, 2026 10:30", "Dec 25, 2026"),
    ("Placed 2026-12-25 10:30", "2026-12-25"),
    ("Placed 25 12:30", "12:30"),
    ("Order 1001 3 items", "3 items"),
    ("Order #1001 shipped", "1001"),
    ("2\t250 €\tPaid", "250 € Paid"),
    ("Ana's cart", "Ana"),
    ("Voir l’article", "article"),
    ("Name:Ana", "Ana"),
    ("Status - Paid", "Paid"),
    ("Paid—thank you", "Paid"),
    ("Yes/No", "No"),
    ("9 €/month", "9 €"),
    ("Hello @ana!", "ana"),
    ("See https://shop.test/cart.", "https://shop.test/cart"),
    ("Open /home/ana now", "/home/ana"),
    ("It is non\u2011refundable", "non-refundable"),
    ("Saved✓", "Saved"),
    ("✔\ufe0f Saved", "✔ Saved"),
    ("Saved...", "Saved"),
    ("Delivery in \u20683\u2069 days", "in 3 days"),
    ("Заказ оплачен сегодня", "ОПЛАЧЕН"),
    ("تم الدفع بنجاح", "الدفع"),
    ("भुगतान सफल रहा", "सफल"),
    ("订单已保存成功", "已保存"),
    ("บันทึกสำเร็จแล้ว", "สำเร็จ"),
    ("상품 3개", "3"),
    ("(draft) Notes", "(draft)"),
]
CUT = [
    ("11 items", "1 items"),
    ("Total 1\u00a0250 €", "250 €"),
    ("Total 1 250 €", "Total 1"),
    ("Total 12 500 000,50", "500 000,50"),
    ("Total 1'250", "250"),
    ("Total 1,250.50", "1,250"),
    ("المجموع ١٬٢٥٠", "٢٥٠"),
    ("Balance -5", "5"),
    ("Balance −$5.00", "$5.00"),
    ("Rate .5", "5"),
    ("At 12:30", "30"),
    ("On 25/12/2026", "25/12"),
    ("Rows 10–20", "20"),
    ("Card 4242 4242 4242 4242", "4242 4242"),
    ("Call +1 555 0100", "555 0100"),
    ("It is non-refundable", "refundable"),
    ("It is non\u2011refundable", "refundable"),
    ("Paid-out", "Paid"),
    ("INV-1001-B", "INV-1001"),
    ("x.ana@shop.test", "ana@shop.test"),
    ("x+ana@shop.test", "ana@shop.test"),
    ("ana@shop.test.evil.test", "ana@shop.test"),
    ("ana@shop.test", "shop.test"),
    ("ana@shop.test", "ana"),
    ("https://shop.test/cart/old", "https://shop.test/cart"),
    ("https://shop.test/cart?paid=0", "paid"),
    ("shop.test/cart", "cart"),
    ("/home/ana/old", "/home/ana"),
    ("report-1.pdf.exe", "report-1.pdf"),
    ("10.0.0.12", "10.0.0.1"),
    ("is_not_paid", "paid"),
    ("You can't", "can"),
    ("O'Brien", "Brien"),
    ("un\u00adpaid", "paid"),
    ("un\u200bpaid", "paid"),
    ("Заказ неоплачен", "оплачен"),
    ("भुगतान असफल", "सफल"),
    ("किताबें", "किताब"),
    ("미완료", "완료"),
    ("アンロック", "ロック"),
    ("👍🏽", "👍"),
]


@pytest.mark.parametrize(("text", "phrase"), WHOLE)
def test_whole_words_are_found(text, phrase):
    assert holds_words(text, phrase)


@pytest.mark.parametrize(("text", "phrase"), CUT)
def test_a_piece_is_not_found(text, phrase):
    assert not holds_words(text, phrase)


def test_an_edge_inside_a_script_without_spaces_is_a_guess():
    assert holds_unspaced_part("保存しない", "保存")
    assert not holds_unspaced_part("状态：保存。", "保存")
    assert not holds_unspaced_part("Saved today", "Saved")


def test_an_element_may_be_a_piece_of_its_line():
    pieces = [("non-", "refundable", ""), ("1 ", "250 €", ""), ("un", "paid", ""), ("", "12", ".50"), ("-", "5", "")]
    wholes = [("", "5", "kg"), ("", "홍길동", "님"), ("Hi ", "Ana", "!"), ("1\t", "250", ""), ("$", "25", "")]
    assert [each for each in pieces if stands_alone(*each)] == []
    assert [each for each in wholes if not stands_alone(*each)] == []


def test_characters_with_no_width_do_not_count():
    assert tidy("\u202b\u2067a\u200d\u2069\u202c\u061c b\ufe0f\U000e0001") == "a b"
