using System.Diagnostics;
using System.IO.Pipes;

namespace Plumbline;

/// <summary>The pipe, and the record by which a client of the same user finds it.</summary>
internal sealed class Listener : IDisposable
{
    private const int RecordFormat = 1;
    private const int MaxClients = 32;
    private readonly byte[] secret = Secrets.Random();
    private readonly HashSet<Connection> clients = [];
    private readonly string pipe;
    private readonly string address;
    private readonly string record;
    private NamedPipeServerStream next;
    private bool closed;

    public Listener(Host host, string folder, Action<Connection> serve, Action<Exception> fail)
    {
        UserOnly.Folder(folder);
        var name = Secrets.Hex(Secrets.Random()).Remove(24);
        var pid = Process.GetCurrentProcess().Id;
        pipe = UserOnly.Windows ? $"plumbline-{name}" : Path.Combine(folder, name);
        address = UserOnly.Windows ? $@"\\.\pipe\{pipe}" : pipe;
        record = Path.Combine(folder, $"{name}.json");
        next = UserOnly.Pipe(pipe, first: true);
        File.WriteAllText(record + ".new", Json.Write(new Dictionary<string, object?>
        {
            ["format"] = RecordFormat,
            ["program"] = host.Name,
            ["version"] = host.Version,
            ["pid"] = pid,
            ["pipe"] = address,
            ["secret"] = Secrets.Hex(secret),
        }));
        File.Move(record + ".new", record);
        Background.Run(() => Accept(serve), error =>
        {
            if (!closed) fail(error);
        });
    }

    public void Dispose()
    {
        lock (clients)
        {
            closed = true;
            foreach (var client in clients) client.Close();
            File.Delete(record);
            next.Dispose();
        }
    }

    private void Accept(Action<Connection> serve)
    {
        while (true)
        {
            var stream = next;
            // A client that leaves at once fails this wait, and then its first read.
            Background.Contain(stream.WaitForConnection);
            lock (clients)
            {
                if (closed) return;
                // Opened before this one can close, so that the name is never free for another to take.
                next = UserOnly.Pipe(pipe, first: false);
                var client = new Connection(stream, address, secret);
                if (clients.Count < MaxClients && clients.Add(client)) Background.Run(() => Attend(client, serve));
                else stream.Dispose();
            }
        }
    }

    private void Attend(Connection client, Action<Connection> serve)
    {
        Background.Contain(() => serve(client));
        lock (clients) clients.Remove(client);
    }
}
