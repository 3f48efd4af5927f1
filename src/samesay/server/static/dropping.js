// Taking files that are dropped or chosen, and saying what one is when it is of no use here.

const KINDS = [
  ["an image", /^image\/|\.(png|jpe?g|gif|webp|heic|bmp|tiff?)$/],
  ["a sound file", /^audio\//],
  ["a video", /^video\//],
  ["a PDF document", /\.pdf$/],
  ["a presentation", /\.(pptx?|key|odp)$/],
  ["a Hangul (HWP) document", /\.hwpx?$/],
];

// Anywhere on the page, or a near miss would make the browser leave it for the file.
export function acceptDrops(take) {
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type !== "drop") return;
      const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
      const dropped = items.map((item) => ({
        file: item.getAsFile(),
        folder: item.webkitGetAsEntry()?.isDirectory,
      }));
      if (dropped.length) take(dropped, event.target);
    });
  }
}

export function acceptChoice(input, take) {
  input.onchange = () => {
    if (input.files.length) take({ file: input.files[0] });
    input.value = "";
  };
}

// The file's bytes, kept so that it can be sent again. `accepted` says what would do, and `others` are more kinds that do not.
export async function bytesOf({ file, folder }, mostBytes, accepted, others) {
  const refuse = (what) => {
    throw new Error(`${file.name} ${what}. ${accepted}`);
  };
  if (folder) refuse("is a folder, not a file");
  const [kind] =
    [...KINDS, ...others].find(([, sign]) => sign.test(`${file.type} ${file.name}`.toLowerCase())) ?? [];
  if (kind) refuse(`is ${kind}`);
  if (file.size > mostBytes) {
    const [size, most] = [file.size, mostBytes].map((bytes) => `${Math.ceil(bytes / 1e5) / 10} MB`);
    throw new Error(
      `${file.name} has ${size}, and the page takes up to ${most}. The samesay command takes larger files.`,
    );
  }
  return file
    .arrayBuffer()
    .catch(() => refuse("cannot be read: it is a folder, or has been moved or locked"));
}
