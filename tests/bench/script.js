// Runs another script of this folder, and exits with 2 if it throws: Node's own 1 would pass for
// "something was found".
const [name] = process.argv.splice(2, 1);
await import(`./${name}`).catch((error) => {
  console.error(error);
  process.exit(2);
});
