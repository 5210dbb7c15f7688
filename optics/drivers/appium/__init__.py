"""The Appium driver: native apps on Android and iOS, their web views, and browsers."""
