<?xml version='1.0' encoding='utf-8'?>
<testsuites tests="6" failures="2" errors="0" skipped="0" time="2.219"><testsuite name="project" timestamp="2026-12-26T12:22:08+00:00" tests="6" errors="0" failures="2" skipped="0" time="2.219"><properties><property name="model_calls" value="0" /><property name="input_tokens" value="0" /><property name="output_tokens" value="0" /></properties><testcase name="Browse" classname="project" time="0.417"><properties><property name="healed" value="true" /><property name="heal" value="css=#browse -&gt; role=button[name=&quot;Browse&quot;], by memory" /></properties><system-out>passed  Read Data  ${shop}  ENV:SHOP_URL
passed  Launch App  ${shop}
passed  Press Element  ${browse}
healed  'browse' is now button 'Browse' under 'Shop', found from memory, as in an earlier run
passed  Assert Presence  Catalogue  5</system-out></testcase><testcase name="Basket" classname="project" time="0.634"><failure message="modules.csv:6: 'basket' (css=#basket) is missing: not found after 0.5 s." type="E0201">Press Element  ${basket}
modules.csv:6: 'basket' (css=#basket) is missing: not found after 0.5 s.
Tried: css=#basket (css) in playwright_find_element
Closest: button 'Basket'
Closest: button 'Browse'
Closest: button 'Appearance'
Turned down: the heal to button 'Basket' under 'Shop' was rejected with 'optics heals reject'</failure><system-out>passed  Read Data  ${shop}  ENV:SHOP_URL
passed  Launch App  ${shop}
failed  Press Element  ${basket}
skipped Assert Presence  Two items  5</system-out></testcase><testcase name="Help" classname="project" time="0.165"><system-out>passed  Read Data  ${shop}  ENV:SHOP_URL
passed  Launch App  ${shop}
passed  Press Element  ${help}
passed  Assert Presence  Questions  5</system-out></testcase><testcase name="Theme" classname="project" time="0.218"><system-out>passed  Read Data  ${shop}  ENV:SHOP_URL
passed  Launch App  ${shop}
passed  Press Element  Appearance
passed  Press Element  Dark theme
passed  Assert Presence  Lights out  5</system-out></testcase><testcase name="Gift" classname="project" time="0.617"><failure message="modules.csv:13: 'Gift wrap' is hidden after 0.5 s." type="E0201">Press Element  Gift wrap
modules.csv:13: 'Gift wrap' is hidden after 0.5 s.
Tried: Gift wrap (text) in playwright_find_element</failure><system-out>passed  Read Data  ${shop}  ENV:SHOP_URL
passed  Launch App  ${shop}
failed  Press Element  Gift wrap
skipped Assert Presence  Wrapped  5</system-out></testcase><testcase name="Track" classname="project" time="0.168"><system-out>passed  Read Data  ${shop}  ENV:SHOP_URL
passed  Launch App  ${shop}
passed  Press Element  Parcels
passed  Assert Presence  On its way  5</system-out></testcase></testsuite></testsuites>