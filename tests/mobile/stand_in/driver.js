// An Appium driver whose device is `rig/phone.py`. The real server checks and routes every command on its way here.

import { BaseDriver, WebDriverProxy, errors } from 'appium/driver.js';

const NATIVE = 'NATIVE_APP';
const FORWARDED = [
  'back', 'clear', 'click', 'active', 'execute', 'findElOrEls', 'getContexts', 'getElementRect', 'getPageSource',
  'getScreenshot', 'getWindowRect', 'performActions', 'setValue', 'getSettings', 'updateSettings',
];

export class StandInDriver extends BaseDriver {
  locatorStrategies = ['class name'];
  context = NATIVE;

  async createSession(...parameters) {
    const [id, capabilities] = await super.createSession(...parameters);
    return [id, { ...capabilities, ...await this.ask('createSession', [capabilities]) }];
  }

  async deleteSession(...parameters) {
    await this.ask('deleteSession', []).catch(() => {});
    return super.deleteSession(...parameters);
  }

  async ask(command, parameters) {
    const reply = await fetch(this.opts.deviceUrl, { method: 'POST', body: JSON.stringify({ command, parameters }) });
    const { value, error, message } = await reply.json();
    if (error) throw new errors[error](message);
    return value;
  }

  // As UiAutomator2 does, it hands a web view's commands to chromedriver.
  async setContext(name) {
    if (name !== NATIVE) {
      const { port, sessionId } = await this.ask('setContext', [name]);
      const proxy = new WebDriverProxy({ server: '127.0.0.1', port, sessionId, base: '' });
      this.proxyReqRes = proxy.proxyReqRes.bind(proxy);
    }
    this.context = name;
  }

  proxyActive() { return this.context !== NATIVE; }

  canProxy() { return true; }

  getProxyAvoidList() { return ['GET', 'POST'].map((method) => [method, /^\/session\/[^/]+\/context/]); }
}

for (const command of FORWARDED) {
  StandInDriver.prototype[command] = function (...parameters) { return this.ask(command, parameters); };
}
