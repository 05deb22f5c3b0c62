import js from '@eslint/js';

export default [
  js.configs.recommended,
  {
    rules: {
      // tsc checks names, and knows the globals of Node and WebGPU.
      'no-undef': 'off',
      eqeqeq: 'error',
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
];
