// Its dependencies expect the global of Node.
window.global = window;
