using System.Diagnostics;

namespace Plumbline;

internal sealed class Overdue() : Exception("The script ran out of time and was stopped.");

/// <summary>Stops a script between two steps. A call into the program cannot be stopped.</summary>
internal sealed class Deadline : Constraint
{
    public long Ticks { get; set; } = long.MaxValue;

    public override bool IsAmortizable => true;

    public static long After(long milliseconds) => Stopwatch.GetTimestamp() + milliseconds * (Stopwatch.Frequency / 1000);

    public override void Check()
    {
        if (Stopwatch.GetTimestamp() > Ticks) throw new Overdue();
    }

    /// <summary>Jint resets at every entry, which would let a callback extend the call around it.</summary>
    public override void Reset()
    {
    }
}

/// <summary>One Jint engine behind the binder. Callbacks may enter it only on the thread that made it.</summary>
internal sealed class Script
{
    private const int CallbackMs = 5000;
    private readonly int thread = Environment.CurrentManagedThreadId;
    private readonly Host host;
    private readonly Action<Exception> report;
    private Scope? running;

    public Script(Host host, Action<Exception> report)
    {
        (this.host, this.report) = (host, report);
        Engine = new Engine(options =>
        {
            options.Strict = true;
            options.Constraints.StackOverflowGuard = true;
            options.Constraints.RegexTimeout = TimeSpan.FromSeconds(1);
            options.Constraint(Deadline);
        });
        Binder = new Binder(this);
        Engine.SetValue("clr", Clr.Create(Binder, new Api(host)));
    }

    public Engine Engine { get; }

    public Binder Binder { get; }

    public Deadline Deadline { get; } = new();

    public bool Stopping { get; private set; }

    public Scope Scope => running ?? throw new InvalidOperationException("No call is running.");

    /// <summary>Leaves the scope open, for the caller to close.</summary>
    public T Run<T>(Scope scope, long milliseconds, Func<T> work)
    {
        var outer = (running, Deadline.Ticks);
        (running, Deadline.Ticks) = (scope, Deadline.After(milliseconds));
        try
        {
            return work();
        }
        catch (Overdue) when (outer.running == null)
        {
            DropTasks();
            throw;
        }
        finally
        {
            (running, Deadline.Ticks) = outer;
        }
    }

    /// <summary>Async code that was stopped must not go on in a later call, so it is run down while it can reach nothing.</summary>
    private void DropTasks()
    {
        for (Stopping = true; Stopping;)
        {
            Background.Contain(() =>
            {
                Engine.Advanced.ProcessTasks();
                Stopping = false;
            });
        }
    }

    /// <summary>The value of a promise, since nothing in here can really wait. Any other value is its own.</summary>
    public JsValue Settle(JsValue value)
    {
        if (!value.IsPromise()) return value;
        (JsValue? Result, JsValue? Error) end = default;
        Engine.Call(value.Get("then"), value, [Binder.Function("kept", (_, args) => end.Result = args[0]), Binder.Function("broken", (_, args) => end.Error = args[0])]);
        Engine.Advanced.ProcessTasks();
        Deadline.Check();
        if (end.Error is { } error) throw new Jint.Runtime.JavaScriptException(error);
        return end.Result ?? throw new Refusal("internal_error", "The handler waits for something that will never happen.");
    }

    /// <summary>A callback has time of its own, so that the handling of a commit's failures is not skipped in a call that is late.</summary>
    public void RunCallback(Action work)
    {
        if (Environment.CurrentManagedThreadId != thread)
        {
            report(new InvalidOperationException("A callback came on another thread than the main one, and was dropped."));
            return;
        }
        var scope = new Scope(host);
        Background.Contain(() => Run(scope, CallbackMs, () => { work(); return true; }), running is { } call ? call.CallbackFailed : report);
        scope.CloseAll();
    }
}
