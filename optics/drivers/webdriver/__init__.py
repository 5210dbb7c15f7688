"""What the Selenium and Appium drivers share: a WebDriver session, and a web page driven through one."""
