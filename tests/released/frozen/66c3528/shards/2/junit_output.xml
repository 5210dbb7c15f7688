<?xml version='1.0' encoding='utf-8'?>
<testsuites tests="1" failures="0" errors="0" skipped="0" time="1.774"><testsuite name="checkout2" timestamp="2026-12-26T12:22:14+00:00" tests="1" errors="0" failures="0" skipped="0" time="1.774"><properties><property name="model_calls" value="2" /><property name="input_tokens" value="240" /><property name="output_tokens" value="30" /></properties><testcase name="Track" classname="checkout2" time="1.774"><properties><property name="healed" value="true" /><property name="draft" value="version 2 by adaptive_heal waits for review" /></properties><system-out>passed  Read Data  ${shop}  ENV:SHOP_URL
passed  Launch App  ${shop}
passed  Press Element  Account
passed  Press Element  Parcels
passed  Assert Presence  On its way  5</system-out></testcase></testsuite></testsuites>