import * as monaco from 'monaco-editor';
import Quill from 'quill';
import 'quill/dist/quill.snow.css';

document.getElementById('app').innerHTML = `
<div><label>Script</label><div id="script" style="height: 160px; border: 1px solid"></div></div>
<div><label>Query</label><div id="query" style="height: 80px; border: 1px solid"></div></div>
<div><label>Licence</label><div id="licence" style="height: 40px; border: 1px solid"></div></div>
<p>Description</p><div id="description"></div>
<button id="save">Save</button>`;

self.MonacoEnvironment = { getWorker: () => new Worker('data:text/javascript,') };
const create = (id, options) => monaco.editor.create(document.getElementById(id), { language: 'python', ...options });
const editors = {
  script: create('script', { value: 'old()\nlines()' }),
  // As in Firefox and in older releases, this one takes its keys through a hidden textarea.
  query: create('query', { value: 'old', editContext: false }),
};
editors.query.addCommand(monaco.KeyMod.Shift | monaco.KeyCode.Enter, () => tell(`ran ${editors.query.getValue()}`));
create('licence', { value: 'MIT', readOnly: true });
const quill = new Quill('#description', { theme: 'snow', placeholder: 'Say more' });
quill.setText('Old words');

document.getElementById('save').addEventListener('click', () => {
  const texts = [editors.script.getValue(), editors.query.getValue(), quill.getText().trim()];
  tell(`saved ${JSON.stringify(texts)}`);
});
