import Redux

/// The profile feature, which knows nothing of the login around it.
let profileReducer: Reducer<Loadable<Profile, LoginError>, ProfileAction> =
    Reducer { profile, action in
        switch action {
        case .requested, .renewalNeeded: profile = .loading
        case .loaded(let loaded) where profile.isLoading: profile = .loaded(loaded)
        case .failed(let error) where profile.isLoading: profile = .failed(error)
        case .loaded, .failed: break
        }
    }
