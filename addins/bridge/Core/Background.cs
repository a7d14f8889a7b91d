namespace Plumbline;

/// <summary>An exception that leaves a thread ends the whole program, so every thread of ours starts here.</summary>
internal static class Background
{
    public static void Run(Action work, Action<Exception>? report = null) =>
        new Thread(() => Contain(work, report), 16 << 20) { IsBackground = true, Name = "Plumbline" }.Start();

    public static void Contain(Action work, Action<Exception>? report = null)
    {
        try
        {
            work();
        }
        catch (Exception error)
        {
            if (report != null) Contain(() => report(error));
        }
    }
}
