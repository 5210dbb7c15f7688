<?xml version='1.0' encoding='utf-8'?>
<testsuites tests="1" failures="0" errors="0" skipped="0" time="0.956"><testsuite name="checkout1" timestamp="2026-12-26T12:22:11+00:00" tests="1" errors="0" failures="0" skipped="0" time="0.956"><properties><property name="model_calls" value="0" /><property name="input_tokens" value="0" /><property name="output_tokens" value="0" /></properties><testcase name="Help" classname="checkout1" time="0.956"><properties><property name="healed" value="true" /><property name="heal" value="css=#help -&gt; role=button[name=&quot;Help&quot;], by memory" /></properties><system-out>passed  Read Data  ${shop}  ENV:SHOP_URL
passed  Launch App  ${shop}
passed  Press Element  ${help}
healed  'help' is now button 'Help' under 'Shop', found from memory
passed  Assert Presence  Questions  5</system-out></testcase></testsuite></testsuites>