using System.Diagnostics;

namespace Plumbline;

/// <summary>Takes calls from any thread and runs them, in order, on the program's main thread. Every call gets an answer.</summary>
/// <param name="dropped">Told of each call that leaves without having run.</param>
internal sealed class WorkQueue(Host host, Action<Request, Refusal> dropped)
{
    private const int Capacity = 16;
    private const int TurnMs = 20;

    /// <summary>How long a call waits behind a dialog, which may be about to close.</summary>
    private const int DialogMs = 1000;

    /// <summary>How long it waits for a program that gives no reason, as in an edit mode.</summary>
    private const int SilenceMs = 10_000;

    /// <summary>How long a script that is out of time has to stop and say so itself.</summary>
    private const int GraceMs = 2000;

    private readonly List<Request> waiting = [];

    /// <summary>Calls that wait for a person rather than for the main thread.</summary>
    private readonly List<Request> held = [];
    private readonly Stopwatch idle = Stopwatch.StartNew();
    private Request? running;

    public string? Running => running?.Method;

    public int Waiting => waiting.Count;

    public void Add(Request request, bool forPerson)
    {
        lock (waiting)
        {
            var line = forPerson ? held : waiting;
            if (line.Count >= Capacity) throw new Refusal("queue_full", $"{Capacity} requests are already waiting for {host.Name}. Try again shortly.");
            line.Add(request);
        }
        if (!forPerson) Background.Contain(host.Wake);
    }

    /// <summary>Takes out a call that waits for a person, if it still does.</summary>
    public Request? Claim(int serial)
    {
        lock (waiting) return held.Find(one => one.Serial == serial) is { } request && held.Remove(request) ? request : null;
    }

    /// <summary>Refuses the calls that have not started and for which there is a reason.</summary>
    public void Drop(Func<Request, Refusal?> reason)
    {
        List<(Request Request, Refusal? Refusal)> gone;
        lock (waiting)
        {
            gone = [.. waiting.Concat(held).Select(request => (request, reason(request))).Where(one => one.Item2 != null)];
            foreach (var (request, _) in gone) _ = waiting.Remove(request) || held.Remove(request);
        }
        foreach (var (request, refusal) in gone) dropped(request, refusal!);
    }

    /// <summary>Gives the main thread back between calls, and does nothing inside a dialog's message loop or a call of ours.</summary>
    public void Pump(Action<Request> run)
    {
        var turn = Stopwatch.StartNew();
        while (host.Obstacle() == null && Next() is { } request)
        {
            try
            {
                run(request);
            }
            finally
            {
                lock (waiting)
                {
                    running = null;
                    idle.Restart();
                }
            }
            if (turn.ElapsedMilliseconds <= TurnMs) continue;
            if (Waiting > 0) host.Wake();
            return;
        }
    }

    /// <summary>Called often, and off the main thread, to answer for a program that cannot.</summary>
    public void Watch()
    {
        var dialog = Waiting > 0 ? host.Obstacle() : null;
        Drop(request =>
        {
            if (request.AgeMs > request.TimeoutMs) return new("timeout", $"{request.Method} was still waiting after {request.TimeoutMs} ms. Nothing was run.");
            if (held.Contains(request)) return null;
            if (dialog != null && request.AgeMs > DialogMs)
            {
                return new Refusal("busy", $"{host.Name} is waiting on \"{dialog}\". Close it, then try again. Nothing was run.").With("dialog", dialog);
            }
            var silent = running == null && Math.Min(request.AgeMs, idle.ElapsedMilliseconds) > SilenceMs;
            return silent ? new("busy", $"{host.Name} is in a command or an edit mode. Finish it, then try again. Nothing was run.") : null;
        });
        if (running is not { } late)
        {
            if (Waiting > 0) host.Wake();
        }
        else if (late.AgeMs > late.TimeoutMs + GraceMs)
        {
            var message = $"{late.Method} has started and cannot be interrupted. It may still finish.";
            late.Refuse(new Refusal("timeout", message).With("started", true).With("outcome", "unknown").With("dialog", host.Obstacle()));
        }
    }

    private Request? Next()
    {
        lock (waiting)
        {
            // One that is out of time is left for Watch to refuse.
            var next = running == null ? waiting.Find(one => one.AgeMs <= one.TimeoutMs) : null;
            return next != null && host.Ready(next.Method) && waiting.Remove(next) ? running = next : null;
        }
    }
}
