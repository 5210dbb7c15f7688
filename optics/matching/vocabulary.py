"""The words that the matcher knows. In any other wording, only an equal name or a lasting identity counts."""

# Each line is one meaning. Wordings that an app could offer side by side for different things are left out.
SYNONYMS = """
sign in, log in, log on, sign on, login, signin, logon
sign out, log out, log off, logout, signout
sign up, signup, register, create account, create an account, create your account, join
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
contact, get in touch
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
"""

# Words that a label can gain or lose and still mean the same.
FILLERS = """
a an the my your our us me please now here to go proceed click tap enter button link icon required optional
changes open page btn
der die das den ihr ihre mein meine jetzt bitte hier zur zum änderungen
le la les un une votre vos mon ma mes maintenant ici modifications
el los las tu su mi ahora aquí cambios
"""

# These verbs do the same when the label spells out their object: Send, Send message. Close and Close account differ.
PLAIN_VERBS = "save submit search edit view update apply upload speichern senden enregistrer envoyer guardar enviar"
OBJECTS = "message form order request details item items information info settings profile results"

# A control with one of these names acts on whatever is named beside it.
ROW_ACTIONS = """
edit, delete, view, open, select, buy, add, add to cart, details, view details, download, approve, reject, more,
learn more, view all
"""

# Words that make another action or another field out of the same label: Save as draft, Delete all, Confirm email.
QUALIFIERS = """
all and & or as not no don dont never without with later another other again only anyway instead more less
draft copy template forever permanently selected new old current confirm repeat retype cancel undo stop delete remove
advanced sub tax guest off on
nicht kein keine ohne alle und als pas ne sans tout tous et comme sin todo todos y como
"""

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
+ −
"""

# These describe a row for the moment, so they never name it.
STATES = """
active inactive enabled disabled pending open closed done draft live published paid unpaid shipped failed passed
new sale popular featured recommended yes no on off online offline today yesterday ago
"""
