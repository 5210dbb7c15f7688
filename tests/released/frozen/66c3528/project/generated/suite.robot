*** Settings ***
Documentation    Written by ``optics generate``, and written again when a version is approved, unless it has been edited.
...    An escaped variable is one of the project's, where elements, settings and secrets stay.
Library    optics.Optics    ${CURDIR}/..    AS    Optics
Test Setup    Setup 2

*** Test Cases ***
Browse
    Browse

Basket
    Basket

Help
    Help

Theme
    Theme

Gift
    Gift

Track
    Track

*** Keywords ***
Setup 2
    Setup

Browse
    Press Element    \${browse}
    Assert Presence    Catalogue    timeout=5

Basket
    Press Element    \${basket}
    Assert Presence    Two items    timeout=5

Help
    Press Element    \${help}
    Assert Presence    Questions    timeout=5

Theme
    Press Element    Appearance    # Scripted
    Press Element    Dark theme
    Assert Presence    Lights out    timeout=5

Gift
    Press Element    Gift wrap
    Assert Presence    Wrapped    timeout=5

Track
    Press Element    Parcels
    Assert Presence    On its way    timeout=5

Setup
    Read Data    \${shop}    ENV:SHOP_URL
    Launch App    \${shop}
