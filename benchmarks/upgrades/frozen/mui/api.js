export async function api(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`/api/${path}`, { method, headers, body: body && JSON.stringify(body) });
  return response.json();
}
