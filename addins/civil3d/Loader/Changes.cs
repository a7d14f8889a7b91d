using Autodesk.AutoCAD.ApplicationServices;
using Autodesk.AutoCAD.DatabaseServices;

namespace Plumbline.Civil3D;

/// <summary>Counts the changes to all open drawings, so that the server knows when what it has read is out of date.</summary>
internal sealed class Changes
{
    public Changes(DocumentCollection documents)
    {
        foreach (Document document in documents) Watch(document.Database);
        documents.DocumentCreated += (_, created) => Watch(created.Document.Database);
    }

    public long Count { get; private set; }

    /// <summary>Above zero while our own script runs, which counts its writes itself and takes back its probes.</summary>
    public int Muted { get; set; }

    private void Watch(Database database)
    {
        void Changed(object sender, ObjectEventArgs change) => Note(change.DBObject);
        database.ObjectAppended += Changed;
        database.ObjectModified += Changed;
        database.ObjectUnappended += Changed;
        database.ObjectReappended += Changed;
        database.ObjectErased += (_, change) => Note(change.DBObject);
        database.SystemVariableChanged += (_, _) => Note(null);
    }

    /// <summary>Associative objects change every second for as long as a drawing has a dynamic offset alignment.</summary>
    private void Note(DBObject? changed)
    {
        if (Muted == 0 && changed?.GetType().Name.StartsWith("Assoc", StringComparison.Ordinal) != true) Count++;
    }
}
