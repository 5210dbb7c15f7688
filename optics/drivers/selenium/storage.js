// Reads and writes the localStorage and IndexedDB of the page's origin, as JSON.
({
  answerTo: (request) => new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  }),

  // What JSON cannot hold becomes `{$type, $data}`.
  async encoded(value) {
    if (value === undefined) return { $type: 'undefined' };
    if (typeof value === 'bigint') return { $type: 'BigInt', $data: String(value) };
    if (value === null || typeof value !== 'object') return value;
    const $type = Object.prototype.toString.call(value).slice(8, -1);
    const all = (items) => Promise.all([...items].map((item) => this.encoded(item)));
    if ($type === 'Array') return all(value);
    if ($type === 'Object') return Object.fromEntries(await all(Object.entries(value)));
    if ($type === 'Date') return { $type, $data: value.getTime() };
    if ($type === 'Map' || $type === 'Set') return { $type, $data: await all(value) };
    if ($type === 'ArrayBuffer') return { $type, $data: [...new Uint8Array(value)] };
    if ($type.endsWith('Array')) return { $type, $data: await all(value) };
    if (value instanceof Blob) {
      return { $type: 'Blob', $data: await this.encoded(await value.arrayBuffer()), kind: value.type };
    }
    throw new Error(`IndexedDB holds a ${$type}, which cannot be copied`);
  },

  decoded(value) {
    if (value === null || typeof value !== 'object') return value;
    if (Array.isArray(value)) return value.map((item) => this.decoded(item));
    const { $type, $data } = value;
    if ($type === 'undefined') return undefined;
    if ($type === 'BigInt') return BigInt($data);
    if ($type === 'ArrayBuffer') return new Uint8Array($data).buffer;
    if ($type === 'Blob') return new Blob([this.decoded($data)], { type: value.kind });
    if (/^(Date|Map|Set|\w+Array)$/.test($type) && '$data' in value) return new window[$type](this.decoded($data));
    return Object.fromEntries(this.decoded(Object.entries(value)));
  },

  async readStore(database, name) {
    const store = database.transaction(name).objectStore(name);
    const indexes = [...store.indexNames].map((each) => store.index(each))
      .map(({ name, keyPath, unique, multiEntry }) => ({ name, keyPath, unique, multiEntry }));
    const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()].map(this.answerTo));
    const records = await this.encoded(keys.map((key, place) => ({ key, value: values[place] })));
    return { name, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes, records };
  },

  async read() {
    const databases = [];
    for (const { name, version } of await indexedDB.databases()) {
      const database = await this.answerTo(indexedDB.open(name));
      const stores = await Promise.all([...database.objectStoreNames].map((store) => this.readStore(database, store)))
        .finally(() => database.close());
      databases.push({ name, version, stores });
    }
    const items = Object.entries(localStorage).map(([name, value]) => ({ name, value }));
    return { origin: location.origin, localStorage: items, databases };
  },

  async write({ localStorage: items = [], databases = [] }, tabItems) {
    for (const { name, value } of items) localStorage.setItem(name, value);
    for (const [name, value] of Object.entries(tabItems)) sessionStorage.setItem(name, value);
    for (const { name, version, stores } of databases) {
      const opening = indexedDB.open(name, version);
      opening.onupgradeneeded = () => stores.forEach((store) => this.writeStore(opening.result, store));
      (await this.answerTo(opening)).close();
    }
  },

  writeStore(database, { name, keyPath, autoIncrement, indexes, records }) {
    const store = database.createObjectStore(name, { keyPath, autoIncrement });
    for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
    for (const { key, value } of this.decoded(records)) store.put(value, keyPath === null ? key : undefined);
  },
})
