using System.Diagnostics;

namespace StandIn;

/// <summary>A document that records what is done to it, and may be touched only on the main thread.</summary>
public sealed class Model
{
    private readonly int mainThread = Environment.CurrentManagedThreadId;
    private Vertex[] vertices = [];

    public event Action<string>? Changed;

    public List<string> History { get; } = [];

    public bool Holding { get; private set; }

    internal SemaphoreSlim Gate { get; } = new(0);

    public void Note(string what) => History.Add(Environment.CurrentManagedThreadId == mainThread ? what : $"{what} OFF THE MAIN THREAD");

    public void Raise(string what)
    {
        Changed?.Invoke(what);
        Note("raised");
    }

    public void RaiseElsewhere()
    {
        var thread = new Thread(() => Changed?.Invoke("elsewhere"));
        thread.Start();
        thread.Join();
    }

    /// <summary>A call that cannot be interrupted. It lasts until the test releases it.</summary>
    public void Hold()
    {
        Holding = true;
        Gate.Wait();
        Holding = false;
    }

    public void Crash() => Process.GetCurrentProcess().Kill();

    public DocumentLock Lock() => new(this);

    public IEnumerable<Vertex> Vertices(int count)
    {
        if (vertices.Length != count) vertices = [.. Enumerable.Range(0, count).Select(at => new Vertex(new Point(at, at / 2.0, -at)))];
        return vertices.Select(vertex => vertex);
    }
}

public sealed class DocumentLock(Model model) : IDisposable
{
    public void Dispose() => model.Note("unlock");
}

public sealed class Transaction(Model model) : IDisposable
{
    private bool ended;

    public bool Stuck { get; set; }

    public void Commit()
    {
        ended = true;
        model.Note("commit");
    }

    public void Dispose()
    {
        if (Stuck) throw new InvalidOperationException("It will not close.");
        if (!ended) model.Note("rollback");
        ended = true;
    }
}

public sealed class Vertex(Point location)
{
    public Point Location => location;

    public long Handle => long.MaxValue;
}

public struct Point(double x, double y, double z)
{
    public double X { get; set; } = x;

    public double Y = y;

    public readonly double Z => z;

    public static Point operator +(Point a, Point b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
}
