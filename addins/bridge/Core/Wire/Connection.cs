using System.Collections.Concurrent;
using System.Security.Cryptography;
using System.Text;

namespace Plumbline;

/// <summary>One client. Reading and writing each have a thread, so a client that stalls never holds the program's.</summary>
internal sealed class Connection(Stream stream, string pipe, byte[] secret)
{
    public const int Protocol = 1;
    private const int HandshakeBytes = 256;
    private const int HandshakeMs = 10_000;
    private readonly BlockingCollection<Array[]> outbox = [];

    public void Send(Frame frame)
    {
        var pieces = frame.Encode();
        lock (outbox)
        {
            if (!outbox.IsAddingCompleted) outbox.Add(pieces);
        }
    }

    /// <summary>Hangs up once what was sent has left.</summary>
    public void Close()
    {
        lock (outbox) outbox.CompleteAdding();
    }

    /// <summary>Returns when the client has gone or has broken the protocol.</summary>
    public void Serve(Action<Request> submit, Action<uint> cancel)
    {
        Background.Run(WriteAll);
        try
        {
            using (new Timer(_ => Close(), null, HandshakeMs, Timeout.Infinite)) Handshake();
            for (var last = 0u; ;)
            {
                var frame = Frame.Read(stream, Frame.MaxBytes);
                if (frame.Kind == Kind.Cancel)
                {
                    cancel(frame.Id);
                    continue;
                }
                if (frame.Kind != Kind.Call || frame.Id <= last) throw Frame.Malformed("is no call, or repeats an earlier one");
                last = frame.Id;
                submit(new Request(this, Send, frame));
            }
        }
        catch (Refusal refusal)
        {
            Send(new Frame(Kind.Refusal, 0, refusal.ToJson()));
        }
        finally
        {
            Close();
        }
    }

    private void WriteAll()
    {
        using (stream)
        {
            foreach (var pieces in outbox.GetConsumingEnumerable()) Frame.Write(stream, pieces);
        }
    }

    private void Handshake()
    {
        var hello = Frame.Read(stream, HandshakeBytes);
        if (hello.Kind != Kind.Hello) throw Frame.Malformed("came before the handshake");
        if (hello.Id != Protocol)
        {
            throw new Refusal("unsupported", $"The add-in speaks protocol {Protocol} and the server {hello.Id}. Install the same release of both.");
        }
        var theirs = hello.Part<byte[]>(0);
        if (theirs.Length != 32) throw Frame.Malformed("has a nonce that is not 32 bytes");
        var ours = Secrets.Random();
        byte[] Proof(string role)
        {
            using var hmac = new HMACSHA256(secret);
            return hmac.ComputeHash([.. Encoding.UTF8.GetBytes($"{role}\n{pipe}\n"), .. theirs, .. ours]);
        }
        Send(new Frame(Kind.Hello, Protocol, ours, Proof("program")));
        var reply = Frame.Read(stream, HandshakeBytes);
        if (reply.Kind != Kind.Proof || !Secrets.Same(Proof("client"), reply.Part<byte[]>(0)))
        {
            throw new Refusal("permission_denied", "The client did not prove that it knows the program's secret.");
        }
        Send(new Frame(Kind.Proof, 0));
    }
}
