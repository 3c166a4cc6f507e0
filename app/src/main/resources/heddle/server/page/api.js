// The calls to the server. Paths are relative, so a proxy may put the page anywhere.

const BUSY = 429;
const TRIES = 4;

/** @returns {Promise<Menu>} */
export const fetchMenu = async () => (await fetch("menu.json")).json();

/**
 * Throws an Error whose message is for the user.
 * @param {Menu} menu
 * @param {string} command
 * @param {SourceFile[]} files
 * @param {object} fields
 * @returns {Promise<Answer>}
 */
export async function run(menu, command, files, fields) {
  const body = JSON.stringify({
    ...fields,
    keepGoing: true,
    files: files.map(({ name, bytes }) => ({ name, base64: btoa(bytes) })),
  });
  if (body.length > menu.bodyBytes) throw tooLarge(menu);
  for (let tries = 1; ; tries++) {
    const response = await post(command, body);
    if (response.ok) return response.json();
    if (response.status !== BUSY || tries === TRIES) {
      const problem = await response.json().catch(() => ({}));
      throw new Error(problem.detail ?? `the server answered with status ${response.status}`);
    }
    await new Promise((wake) => setTimeout(wake, 1000 * tries));
  }
}

/**
 * The most that files may hold together. Base64 takes four bytes for three.
 * @param {Menu} menu
 */
export const capacity = (menu) => (menu.bodyBytes * 3) / 4;

/** @param {Menu} menu */
export const tooLarge = (menu) =>
  new Error(
    `the files are larger than this server's limit of ${Math.floor(capacity(menu) / 1024)} KiB`,
  );

/**
 * @param {string} command
 * @param {string} body
 */
function post(command, body) {
  const headers = { "Content-Type": "application/json" };
  return fetch(`api/v1/${command}`, { method: "POST", headers, body }).catch(() => {
    throw new Error("the server can't be reached");
  });
}
