"""The words that the matcher knows. In any other wording, only an equal name or a lasting identity counts."""

# Each line is one meaning. Wordings that an app could offer side by side for different things are left out.
SYNONYMS = """
sign in, log in, log on, sign on, login, signin, logon
sign out, log out, log off, logout, signout
sign up, signup, register, create account, create an account, create your account, open an account, open account, join
cart, basket, bag, shopping cart, shopping basket, shopping bag, trolley
checkout, check out
place order, place your order, submit order, confirm order, complete order
next, continue, proceed, next step, next page, ›, >, →
back, go back, previous, prev, previous step, previous page, ‹, <, ←
submit, send
search, find, look up, 🔍
delete, remove, 🗑
edit, change, modify, ✎, ✏
add, create, add new, create new
close, dismiss, ×, ✕, ✖
ok, okay, got it
accept, agree, i agree, i accept
settings, preferences, ⚙
help, support, help center, help centre
view, show, see
choose, select, pick
buy, purchase
retry, try again
refresh, reload
learn more, read more, find out more, more info, more information
get started, start
contact, contact us, get in touch
about, about us
home, homepage, home page
menu, ☰
forgot, forgotten
email, e mail, email address, e mail address
username, user name, user id
phone, telephone, phone number, telephone number, mobile number
first name, given name, forename
last name, family name, surname
name, full name
zip, zip code, postcode, post code, postal code
city, town
company, organization, organisation
quantity, qty
coupon, coupon code, promo code, discount code, voucher code
date of birth, birth date, birthday
remember me, keep me signed in, keep me logged in, stay signed in, stay logged in
shipping, delivery
total, order total, grand total
subtotal, sub total
anmelden, einloggen
abmelden, ausloggen
warenkorb, einkaufswagen
weiter, fortfahren
senden, absenden, abschicken
se connecter, connexion
se déconnecter, déconnexion
suivant, continuer
iniciar sesión, acceder
siguiente, continuar
carrito, cesta
保存, 保存する, 変更を保存, 変更を保存する, 保存更改, 保存修改
저장, 저장하기
"""

# Words that a label can gain or lose and still mean the same: at its start, at its end, and before another word.
NEUTRAL_BEFORE = """
please, go to, proceed to, continue to, click here to, click to, tap to, open, enter, bitte, jetzt, hier, zur, zum,
änderungen, veuillez, ir a, ir al, aller à, aller au, перейти в, перейти к, открыть, wijzigingen, 변경사항
"""
NEUTRAL_AFTER = """
now, here, please, changes, it, button, btn, icon, jetzt, hier, öffnen, maintenant, ici, les modifications,
modifications, ahora, aquí, los cambios, cambios, agora, alterações, ora, le modifiche, modifiche, teraz, zmiany,
сейчас, изменения, зараз, зміни, الآن, التغييرات, עכשיו, שינויים
"""
ARTICLES = """
a an the my your our to and der die das den ihr ihre mein meine
le la les un une votre vos mon ma mes el los las tu su mi
"""
# These go without saying only in a field's label, and only in a link's.
FIELD_WORDS = "required optional"
LINK_WORDS = "page link"

# A picture is a part of a name, unless it only repeats one of these words of that name.
PICTURES = """
🔍 search
🔎 search
🗑 delete
✎ edit
✏ edit
⚙ settings
☰ menu
× close cancel
✕ close cancel
✖ close cancel
‹ back
« back
< back
← back
💾 save
🛒 cart checkout
🏠 home
🖨 print
🔒 login
🔔 notifications
✉ email send
⬇ download
↓ download
⬆ upload
↑ upload
↻ refresh retry
✓ save done ok accept confirm
✔ save done ok accept confirm
+ add new
➕ add new
"""

# A number after one of these words is a count, and in brackets after one of the next it says which one is meant.
COUNTED = """
cart basket inbox messages notifications alerts comments replies reviews results items issues drafts unread wishlist
favorites favourites warenkorb panier carrito cesta корзина входящие
"""
COUNT_UNITS = "item items unread new"
NUMBERED = "room seat table order invoice ticket version page step copy line floor gate account user option plan"

# These verbs do the same when the label spells out their object: Send, Send message. Close and Close account differ.
PLAIN_VERBS = "save submit search edit view update apply upload speichern senden enregistrer envoyer guardar enviar"
OBJECTS = "message form request details item items information info settings profile results"

# A control with one of these names acts on whatever is named beside it.
ROW_ACTIONS = """
edit, delete, view, open, select, buy, add, add to cart, details, view details, download, approve, reject, more,
learn more, view all, upgrade, refund, archive, revoke, ban, block, bearbeiten, löschen, entfernen,
modifier, supprimer, editar, eliminar, excluir, modifica, elimina, verwijderen, usuń, sil, изменить, редактировать,
удалить, видалити, διαγραφή, تعديل, حذف, עריכה, מחק, מחיקה, हटाएं, हटाएँ, ลบ, 編集, 削除, 编辑, 删除, 刪除, 수정, 삭제
"""

# Words that make another action or another field out of the same label: Save as draft, Delete all, Confirm email.
QUALIFIERS = """
or as with later another other again only anyway instead more less
draft copy template forever permanently selected new old current confirm repeat retype cancel undo stop delete remove
advanced sub tax guest off on
als comme como
"""
# These deny an action, widen it or add another to it, so not even a test id or a model can speak for the new name.
SCOPE_WORDS = """
all every everything everyone everywhere entire and then not no don dont never without permanently forever
nicht kein keine ohne alle alles allen und pas ne non sans tout toute tous toutes et sin todo toda todos todas y
não sem tudo tutto tutti tutte senza niet geen zonder nie wszystko wszystkie tümünü tümü hepsini ve semua jangan
не нет без все всё всех всем и усі всі όλα όλων μην لا عدم الكل جميع كل همه לא אל הכל הכול כל न नहीं मत सभी सब और
모두 전체 안
"""
# The same, in scripts that put no space around a word.
SCOPE_PARTS = "ない せず すべて 全て 一括 して 全部 所有 不 并 並 않 ไม่ ทั้งหมด"

# A text that holds one side never stands for a text that holds only another.
CONTRASTS = """
billing shipping
sender recipient
departure return arrival
from to
first last middle
min max
minimum maximum
start end
old new
on off
up down
yes no
us me
my our
+ −
"""

# These describe a row for the moment, so they never name it.
STATES = """
active inactive enabled disabled pending open closed done draft live published paid unpaid shipped failed passed
new sale popular featured recommended yes no on off online offline today yesterday ago just now
approved rejected accepted declined cancelled canceled completed complete processing delivered refunded overdue due sent
received queued running stopped paused ready waiting scheduled expired archived invited suspended blocked locked
verified unverified confirmed resolved read unread available unavailable busy away idle error success in progress review
out of stock low medium high sold hold not started to do todo connected disconnected
aktiv inaktiv offen geschlossen bezahlt ausstehend erledigt entwurf versendet storniert neu heute gestern
actif inactif en attente cours payé payée brouillon terminé annulé activo inactivo pendiente pagado pagada enviado
borrador pendente pago ativo активен неактивен ожидает оплачен оплачено новый черновик отправлен готово
نشط مدفوع معلق פעיל שולם ממתין सक्रिय लंबित
有効 無効 保留中 完了 未払い 支払済み 処理中 待处理 已完成 已支付 未支付 대기 완료
"""
# What stands under or beside one of these words changes while its row stays the same.
CHANGING = """
status state stage role updated modified edited changed last seen activity total amount price balance quantity stock
count size score rating progress priority views comments items assignee badge tag chip pill label
zustand betrag preis menge statut état montant prix estado precio importe статус сумма цена الحالة סטטוס स्थिति
状態 ステータス 状态 金額 金额 상태
"""

# These mean whatever is asked beside them.
ANSWERS = """
yes, no, ok, okay, confirm, ja, nein, bestätigen, oui, non, confirmer, sí, confirmar, sim, não, sì, tak, nie, evet,
hayır, да, нет, так, ні, подтвердить, ναι, نعم, لا, כן, לא, हाँ, हां, नहीं, ใช่,
はい, いいえ, 是, 否, 确定, 确认, 예, 아니요, 확인
"""
