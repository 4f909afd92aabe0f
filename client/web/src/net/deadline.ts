// Waits for some work with a timeout, and abandons it if it fails or takes too long.

export async function within<T>(
  timeoutMs: number,
  work: Promise<T>,
  abandon: () => void,
): Promise<T> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error("The server did not answer.")), timeoutMs);
  });
  try {
    return await Promise.race([work, late]);
  } catch (error) {
    abandon();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
